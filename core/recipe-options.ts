/** The options that made one of our own files, from its recipe's JSON. A pipeline's are those of its last step. */
export function recipeOptions(recipe: string | undefined): Record<string, unknown> | undefined {
  if (recipe === undefined) return undefined;
  try {
    const { options } = JSON.parse(recipe) as { options: { steps?: object[] } };
    return { ...options, ...options.steps?.at(-1) };
  } catch {
    return {};
  }
}
