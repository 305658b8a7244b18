export interface Command {
  url: URL;
  /** Each file's part and name. */
  files: [part: string, name: string][];
  output: string;
  withKey: boolean;
}

function forShell(word: string): string {
  return /^[\w@./:-][\w@./:=-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** In a form field curl gives `;`, `,` and `"` a meaning, and takes `-` for standard input. */
function forForm(name: string): string {
  if (name === '-') return './-';
  return /^[\w.-]+$/.test(name) ? name : `"${name.replaceAll(/["\\]/g, '\\$&')}"`;
}

/** For a POSIX shell in the files' folder. The key is left to a variable, so that the line can be shared. */
export function curlLine({ url, files, output, withKey }: Command): string {
  return [
    'curl --fail-with-body',
    ...(files.length === 0 ? ['-X POST'] : []),
    ...(withKey ? ['-H "Authorization: Bearer $TEXKILN_API_KEY"'] : []),
    ...files.map(([part, name]) => `-F ${forShell(`${part}=@${forForm(name)}`)}`),
    forShell(url.href),
    `-o ${forShell(output)}`,
  ].join(' ');
}
