import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const FENCED = /^ *```(\w*)\n(.*?)^ *```$/gms;

/** The README and the pages of docs/, in a checkout or in an installed package. */
export function manualPages(root = '.') {
  const pages = readdirSync(join(root, 'docs')).filter((name) => name.endsWith('.md'));
  return ['README.md', ...pages.map((name) => `docs/${name}`)];
}

export function codeBlocks(text: string, language: string) {
  return [...text.matchAll(FENCED)].filter((block) => block[1] === language).map((block) => block[2]);
}

const proseOf = (path) => readFileSync(path, 'utf8').replaceAll(FENCED, '');

/** As GitHub makes them from the headings: a repeated one gets -1, -2 and so on. */
function anchorsOf(path) {
  const slugs = [...proseOf(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replaceAll(/\]\(.*?\)|[^\p{L}\p{Nd} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, at) => {
    const earlier = slugs.slice(0, at).filter((other) => other === slug).length;
    return earlier ? `${slug}-${earlier}` : slug;
  });
}

/** The manual's relative links that lead to no file, or to no heading. */
export function brokenLinks(root = '.') {
  return manualPages(root).flatMap((page) => {
    const prose = proseOf(join(root, page)).replaceAll(/`[^`\n]*`/g, '');
    const links = [...prose.matchAll(/(?:\]\(|src=")(?!\w+:)([^)"]+)/g)].map(([, link]) => link);
    const isBroken = (link) => {
      const [file, anchor] = link.split('#');
      const path = file ? join(root, dirname(page), file) : join(root, page);
      return !existsSync(path) || (anchor !== undefined && !anchorsOf(path).includes(anchor));
    };
    return links.filter(isBroken).map((link) => `${page}: ${link}`);
  });
}
