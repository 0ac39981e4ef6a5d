// The sticky toolbar of an article, with menus for navigation and model selection.
import { getItem, type Analysis } from "../data";
import type { FigureSelection } from "../figures/style";
import { createElement, createMenu } from "./elements";
import { renderPlots, report, type Plot } from "./plots";

function scrollToElement(target: HTMLElement): void {
  target.closest("details")?.setAttribute("open", "");
  target.scrollIntoView();
}

/**
 * Creates a menu that opens the selected analysis and moves focus to the same menu there.
 * `currentIndex` is the index of the article that contains the menu, or -1.
 */
export function createAnalysisMenu(articles: HTMLElement[], currentIndex: number): HTMLElement {
  const { label, select, setOptions } = createMenu("analysis", "Analysis", (index) => {
    select.value = String(currentIndex);
    if (index < 0) return;
    const article = getItem(articles, index);
    scrollToElement(article);
    article.querySelector<HTMLElement>("[name=analysis]")?.focus({ preventScroll: true });
  });
  const options = report.subjects.map((subject, i): [string, number] => [subject, i]);
  setOptions(
    currentIndex < 0 ? [["Choose a target, group or split", -1], ...options] : options,
    currentIndex,
  );
  return label;
}

export function createSectionMenu(article: HTMLElement): HTMLElement {
  const headings = [
    ...article.querySelectorAll<HTMLElement>(":scope > h2"),
    ...document.querySelectorAll<HTMLElement>("article ~ h2, .analysis ~ h2"),
  ];
  const { label, select, setOptions } = createMenu("section", "Go to", (index) => {
    scrollToElement(headings[index] ?? article);
  });
  setOptions(
    [["Verdict", -1], ...headings.map((heading, i): [string, number] => [heading.textContent, i])],
    -1,
  );
  const isScrolledPast = (heading: HTMLElement) =>
    heading.getBoundingClientRect().top < innerHeight / 3;
  addEventListener("scrollend", () => {
    if (article.checkVisibility())
      select.value = String(headings.filter(isScrolledPast).length - 1);
  });
  return label;
}

/** Creates the learner and feature set menus. Selecting a learner shows its best feature set. */
export function createModelMenus(
  { models }: Analysis,
  selection: FigureSelection,
  plots: Plot[],
): HTMLElement[] {
  const indexedModels = models.map((model, index) => ({ ...model, index }));
  const selectModel = (index: number) => {
    selection.model = index;
    const { best: bestIndex } = getItem(models, index);
    const learnerModels = indexedModels.filter((model) => model.best === bestIndex);
    learnerModels.sort((a, b) => a.inputs.localeCompare(b.inputs, "en", { numeric: true }));
    featureSetMenu.setOptions(
      learnerModels.map((model) => [
        model.inputs + (model.index === bestIndex ? " (best)" : ""),
        model.index,
      ]),
      index,
    );
    note.hidden = index === bestIndex;
    void renderPlots(plots.filter(({ panel }) => panel.variants.length === bestModels.length));
  };
  const note = createElement(
    "p",
    { role: "status" },
    "SHAP values and errors by group stay on the best inputs.",
  );
  const learnerMenu = createMenu("model", "Model", selectModel);
  const featureSetMenu = createMenu("inputs", "Inputs", selectModel);
  const bestModels = indexedModels.filter(({ best: bestIndex, index }) => bestIndex === index);
  learnerMenu.setOptions(
    bestModels.map(({ title, index }) => [title + (index === 0 ? " (chosen)" : ""), index]),
    0,
  );
  selectModel(0);
  return models.length > bestModels.length
    ? [learnerMenu.label, featureSetMenu.label, note]
    : [learnerMenu.label];
}
