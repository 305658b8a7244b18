// Corrected rules that change some results. A job that one applies to has it added to its recipe id, as in
// `texkiln.mips/1+tiff-planes/1`, and every other job keeps its id. docs/upgrading.md has an entry for each.

export type Revision = `${string}/${number}`;

/** A specular cube whose levels have the roughnesses that three.js looks up. texkiln/three knows one by this name. */
export const THREE_ROUGHNESS: Revision = 'three-roughness/1';

export function withRevisions(recipe: string, revisions: Revision[]): string {
  return [recipe, ...[...new Set(revisions)].toSorted()].join('+');
}

export function withoutRevisions(recipe: string, revisions: string[] = []): string {
  return recipe
    .split('+')
    .filter((part) => !revisions.includes(part))
    .join('+');
}
