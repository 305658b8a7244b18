/** A mistake that the code could hold, as a change of one piece of its text. */
export interface Fault {
  name: string;
  file: string;
  right: string;
  wrong: string;
  /** A filter for the quick cases that must show it. Only those run, which saves compiling other kernels. */
  suspects: string;
}

export function withFault(text: string, { name, file, right, wrong }: Fault): string {
  const pieces = text.split(right);
  if (pieces.length === 2) return pieces.join(wrong);
  throw new Error(
    `the fault "${name}" needs \`${right}\` once in ${file}, not ${pieces.length - 1} times; update it`,
  );
}
