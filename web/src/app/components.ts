// UI components and formatters shared by several screens.
import { createElement } from "../page/elements";
import { HttpError, type Diagnostic } from "./api";

type Child = Node | string;

export const createBox = (className: string, ...children: Child[]) =>
  createElement("div", { className }, ...children);

export const createHint = (...children: Child[]) =>
  createElement("p", { className: "hint" }, ...children);

export const createCard = (title: string, ...children: Child[]) =>
  createElement("section", { className: "card" }, createElement("h2", {}, title), ...children);

export const createCollapsible = (title: string, ...children: Child[]) =>
  createElement("details", {}, createElement("summary", {}, title), ...children);

export const createList = (items: Child[], className = "") =>
  createElement("ul", { className }, ...items.map((item) => createElement("li", {}, item)));

/** The `h1` receives focus when its screen is shown, so that a screen reader starts there. */
export const createHeading = (title: string, ...subtitle: Child[]) =>
  createBox("heading", createElement("h1", { tabIndex: -1 }, title), createHint(...subtitle));

export function createTable(headers: string[], rows: Child[][], className: string) {
  const createRow = (tag: "th" | "td", cells: Child[]) =>
    createElement("tr", {}, ...cells.map((cell) => createElement(tag, {}, cell)));
  const head = createElement("thead", {}, createRow("th", headers));
  const body = createElement("tbody", {}, ...rows.map((cells) => createRow("td", cells)));
  return createBox("scrolls", createElement("table", { className }, head, body));
}

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Returns the server's diagnostic for `error`. A browser error has the code "client_error". */
function getDiagnostic(error: unknown): Diagnostic {
  if (error instanceof HttpError && error.diagnostic) return error.diagnostic;
  return { code: "client_error", arguments: {}, message: getErrorMessage(error) };
}

export const createErrorBox = (title: string, ...children: Child[]) =>
  createElement(
    "div",
    { className: "problem", role: "alert" },
    createElement("h3", {}, title),
    ...children,
  );

/**
 * Marks `container` as busy while `loadContent` runs, and then fills it with the result, or with
 * the output of `onFailure`. The result is discarded if a later call has used the same `container`.
 */
export async function renderAsync(
  container: HTMLElement,
  loadContent: () => Promise<Child[]>,
  onFailure = ({ message }: Diagnostic): Child =>
    createErrorBox("That did not work", createElement("p", {}, message)),
): Promise<void> {
  const requestId = (container.dataset.turn = String(Number(container.dataset.turn ?? 0) + 1));
  container.ariaBusy = "true";
  const children = await loadContent().catch((error: unknown) => [onFailure(getDiagnostic(error))]);
  if (container.dataset.turn !== requestId) return;
  container.replaceChildren(...children);
  container.ariaBusy = "false";
}

/** Creates a drop target for files. A click or key press opens the system file dialog. */
export function createDropZone(
  title: string,
  subtitle: string,
  onFiles: (files: File[]) => unknown,
) {
  const fileInput = createElement("input", { type: "file", multiple: true, className: "unseen" });
  const captions = [createElement("strong", {}, title), createElement("span", {}, subtitle)];
  const dropZone = createElement("label", { className: "drop" }, fileInput, ...captions);
  const handleFiles = (files?: FileList | null) => files?.length && onFiles([...files]);
  fileInput.onchange = () => {
    handleFiles(fileInput.files);
    fileInput.value = "";
  };
  dropZone.ondragover = () => {
    dropZone.classList.add("over");
  };
  dropZone.ondragleave = dropZone.ondrop = (event) => {
    dropZone.classList.remove("over");
    if (event.type === "drop") handleFiles(event.dataTransfer?.files);
  };
  return dropZone;
}

export function downloadBlob(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  createElement("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export const formatCount = (count: number, noun: string) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const capitalise = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
