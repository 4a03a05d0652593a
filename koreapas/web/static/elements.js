// Everything on the page is built here, from text nodes, so that no file's text can become markup.

export const $ = (selector) => document.querySelector(selector);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat(2).filter(Boolean));
  return made;
}

export const paragraph = (className, ...children) => element("p", { className }, ...children);

export const button = (text, onclick, className = "") => element("button", { type: "button", className, onclick }, text);

export function save(blob, name) {
  const link = element("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
