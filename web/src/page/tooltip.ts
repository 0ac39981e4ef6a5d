import { createElement } from "./elements";

const tooltip = createElement("div", { className: "tip", role: "tooltip", hidden: true });
const pointerOffset = 14;

export function hideTooltip(): void {
  tooltip.hidden = true;
}

/** Vega's tooltip handler, called on pointer moves. `text` is the tooltip of the hovered mark. */
export function showTooltip(
  _handler: unknown,
  event: MouseEvent,
  _item: unknown,
  text: unknown,
): void {
  tooltip.hidden = typeof text !== "string" || text === "";
  if (tooltip.hidden) return;
  // A modal dialog covers all elements outside it, so the tooltip must be its child.
  (document.querySelector("dialog[open]") ?? document.body).append(tooltip);
  tooltip.textContent = String(text);
  const left = Math.min(
    event.clientX + pointerOffset,
    innerWidth - tooltip.offsetWidth - 2 * pointerOffset,
  );
  const topIfAbove = event.clientY - tooltip.offsetHeight - pointerOffset;
  tooltip.style.left = `${Math.max(left, 0)}px`;
  tooltip.style.top = `${topIfAbove > 0 ? topIfAbove : event.clientY + pointerOffset}px`;
}

addEventListener("scroll", hideTooltip, { passive: true });
