import { getItem } from "../data";
import type { MapData } from "../panels";
import { buildClassColourChannel } from "./class_colours";
import { attachTable, type LayerSpec } from "./style";
import { formatOutlierNote, formatDownsamplingNote, buildTitle } from "./formatting";

function computeExtent(degrees: number[]) {
  const [min, max] = [Math.min(...degrees), Math.max(...degrees)];
  return { middle: (min + max) / 2, span: 1.08 * (max - min) || 0.01 };
}

/**
 * Computes the axes of an equirectangular projection. An axis shorter than 160 pixels gets a wider
 * domain, so the aspect ratio is preserved.
 */
function computeProjection({ longitude, latitude }: MapData, width: number) {
  const [longitudeExtent, latitudeExtent] = [computeExtent(longitude), computeExtent(latitude)];
  const longitudeScale = Math.cos((latitudeExtent.middle * Math.PI) / 180);
  const pixelsPerDegree = Math.min(
    (Math.min(width, 720) - 80) / (longitudeExtent.span * longitudeScale),
    600 / latitudeExtent.span,
  );
  const buildAxis = (
    field: string,
    title: string,
    { middle, span }: typeof latitudeExtent,
    axisPixelsPerDegree: number,
  ) => {
    const pixels = Math.max(span * axisPixelsPerDegree, 160);
    const domain = [-0.5, 0.5].map((offset) => middle + (offset * pixels) / axisPixelsPerDegree);
    const axis = { title, tickCount: Math.round(pixels / 90) };
    const scale = { domain, nice: false, zero: false };
    return { pixels, channel: { field, type: "quantitative" as const, scale, axis } };
  };
  return {
    x: buildAxis("longitude", "Longitude (°)", longitudeExtent, pixelsPerDegree * longitudeScale),
    y: buildAxis("latitude", "Latitude (°)", latitudeExtent, pixelsPerDegree),
  };
}

/** Builds a map of the samples coloured by class, with the positive class drawn on top. */
export function buildMapSpec(panel: MapData, width: number): LayerSpec {
  const { names, concern: positiveClass } = panel.legend;
  const { x, y } = computeProjection(panel, width);
  const { param, color } = buildClassColourChannel(panel.legend);
  const getDrawOrder = (classIndex: number) =>
    classIndex === positiveClass ? names.length : classIndex;
  const values = panel.of
    .map((classIndex, i) => ({
      of: classIndex,
      longitude: getItem(panel.longitude, i),
      latitude: getItem(panel.latitude, i),
      tip: `Row ${getItem(panel.row, i)}: ${getItem(names, classIndex)}`,
    }))
    .sort((a, b) => getDrawOrder(a.of) - getDrawOrder(b.of));
  return {
    ...attachTable(() =>
      panel.of.map((classIndex, i) => ({
        row: panel.row[i],
        longitude: panel.longitude[i],
        latitude: panel.latitude[i],
        class: names[classIndex],
      })),
    ),
    title: buildTitle(
      "The samples by class",
      [formatDownsamplingNote(values.length, panel.count), formatOutlierNote(panel.strays)],
      width,
    ),
    params: [param],
    width: x.pixels,
    height: y.pixels,
    data: { values },
    encoding: { x: x.channel, y: y.channel, color, tooltip: { field: "tip" } },
    layer: [{ mark: { type: "circle", size: values.length > 1000 ? 12 : 36, opacity: 0.8 } }],
  };
}
