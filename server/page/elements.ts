// Text reaches the page only as text nodes: nothing here, or anywhere else, parses HTML.

export function byId<Type extends HTMLElement = HTMLElement>(id: string, type?: new () => Type): Type {
  const found = document.getElementById(id);
  if (!found || (type && !(found instanceof type))) throw new Error(`the page has no such element as ${id}`);
  return found as Type;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Replaces what an element holds, and hides it when that is nothing. */
export function show(id: string, ...children: (Node | string)[]): void {
  byId(id).replaceChildren(...children);
  byId(id).hidden = children.length === 0;
}

/** The first cell of a row is its heading. A table that is too wide scrolls sideways. */
export function table(headings: string[], rows: (Node | string)[][]): HTMLElement {
  const head = element('tr', {}, ...headings.map((text) => element('th', { scope: 'col' }, text)));
  const body = rows.map(([first, ...rest]) =>
    element('tr', {}, element('th', { scope: 'row' }, first), ...rest.map((text) => element('td', {}, text))),
  );
  const whole = element('table', {}, element('thead', {}, head), element('tbody', {}, ...body));
  return element('div', { className: 'table' }, whole);
}
