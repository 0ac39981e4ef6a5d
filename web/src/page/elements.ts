// DOM helpers. User-supplied text is inserted only as text nodes, never as HTML.

export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function createButton(
  text: string,
  onclick: () => unknown,
  ariaLabel = text,
): HTMLButtonElement {
  return createElement("button", { type: "button", ariaLabel, onclick }, text);
}

/** Creates a labelled `select`. Tests and style sheets identify it by `name`. */
export function createMenu(name: string, label: string, onSelect: (value: number) => void) {
  const select = createElement("select", { name });
  select.onchange = () => {
    onSelect(Number(select.value));
  };
  return {
    select,
    label: createElement("label", {}, createElement("span", {}, label), select),
    setOptions: (options: [text: string, value: number][], selectedValue: number) => {
      select.replaceChildren(...options.map(([text, value]) => new Option(text, String(value))));
      select.value = String(selectedValue);
    },
  };
}
