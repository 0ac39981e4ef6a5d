import { getItem } from "../data";
import { gridColour, attachTable, type LayerSpec } from "./style";
import { estimateTextWidth, formatDownsamplingNote, buildTitle, wrapText } from "./formatting";

/**
 * The panel data written by src/analyses/explore/report/embedding_section.cpp. `of` is each point's
 * group index.
 */
interface EmbeddingData {
  title: string;
  count: number;
  /** `names` lists the groups with their own colour. `rest` is the label of all other groups. */
  names: string[];
  rest: string;
  x: number[];
  y: number[];
  row: number[];
  of: number[];
}

// The Okabe-Ito palette. Shape also encodes the group.
const colours = ["#d55e00", "#0072b2", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#1c2530"];
const shapes = ["diamond", "square", "triangle-up", "cross", "triangle-right", "circle", "circle"];

/** Gives both axes the same span, so that distances are not distorted. */
function buildPositionChannels(panel: EmbeddingData) {
  const span =
    1.06 *
    Math.max(
      ...[panel.x, panel.y].map(
        (coordinates) => Math.max(...coordinates) - Math.min(...coordinates),
      ),
    );
  const buildChannel = (field: "x" | "y", title: string) => {
    const middle = (Math.min(...panel[field]) + Math.max(...panel[field])) / 2;
    const scale = { domain: [middle - span / 2, middle + span / 2], nice: false };
    const axis = { title, labels: false, ticks: false, grid: false, domain: false };
    return { field, type: "quantitative" as const, scale, axis };
  };
  return { x: buildChannel("x", "UMAP 1 (no unit)"), y: buildChannel("y", "UMAP 2 (no unit)") };
}

export function buildUmapSpec(panel: EmbeddingData, width: number): LayerSpec {
  const sideLength = Math.min(width - 45, 480);
  const names = [...panel.names, panel.rest];
  const isOtherGroup = (groupIndex: number) => groupIndex === panel.names.length;
  const values = panel.of
    .map((groupIndex, i) => ({
      of: groupIndex,
      size: (panel.of.length > 1000 ? 12 : 26) * (isOtherGroup(groupIndex) ? 1 : 2),
      x: getItem(panel.x, i),
      y: getItem(panel.y, i),
      tip: `Row ${getItem(panel.row, i)}: ${getItem(names, groupIndex)}`,
    }))
    .sort((a, b) => Number(isOtherGroup(b.of)) - Number(isOtherGroup(a.of)));
  const domain = names
    .map((_, groupIndex) => groupIndex)
    .filter((groupIndex) => !isOtherGroup(groupIndex) || panel.of.includes(groupIndex));
  const labels = names.map((name) => wrapText(name, sideLength - 30));
  const columns = Math.max(
    1,
    Math.floor(sideLength / (Math.max(...labels.flat().map(estimateTextWidth)) + 30)),
  );
  const legend = {
    title: null,
    orient: "bottom" as const,
    columns,
    symbolSize: 60,
    labelExpr: "names[datum.value]",
  };
  const buildGroupChannel = (palette: string[], otherGroupValue: string) => {
    const range = domain.map((groupIndex) =>
      isOtherGroup(groupIndex) ? otherGroupValue : getItem(palette, groupIndex),
    );
    return { field: "of", type: "nominal" as const, scale: { domain, range }, legend };
  };
  return {
    ...attachTable(() =>
      panel.of.map((groupIndex, i) => ({
        row: panel.row[i],
        umap_1: panel.x[i],
        umap_2: panel.y[i],
        group: names[groupIndex],
      })),
    ),
    title: buildTitle(panel.title, [formatDownsamplingNote(values.length, panel.count)], width),
    params: [{ name: "names", value: labels }],
    width: sideLength,
    height: sideLength,
    view: { stroke: gridColour },
    data: { values },
    encoding: {
      ...buildPositionChannels(panel),
      color: buildGroupChannel(colours, "#b9c0c7"),
      shape: buildGroupChannel(shapes, "circle"),
      size: { field: "size", type: "quantitative", scale: null },
      tooltip: { field: "tip" },
    },
    layer: [
      {
        mark: { type: "point", filled: true, opacity: 0.85 },
      },
    ],
  };
}
