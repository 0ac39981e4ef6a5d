// Renders a figure at the width of a journal column, with a requested label size in points.
import type { Spec } from "vega";
import { renderSvg, type SvgImage } from "./render_svg";

export interface Page {
  svg: string;
  /** The page height in millimetres. */
  height: number;
  /** The resulting label size in points. */
  points: number;
}

/** The font size of labels in the specs. */
const labelFontPixels = 11;
const pointsPerMillimetre = 72 / 25.4;
/**
 * A figure whose width is within this log ratio of the target is scaled without a second layout.
 */
const widthTolerance = 0.08;
/**
 * A figure that cannot widen, such as a square one, is enlarged up to this factor and then padded.
 */
const maxScale = 1.25;
/** Enlargement also stops at this page height. */
const maxHeightMillimetres = 250;
const minWidthPixels = 200;

/**
 * Renders a spec at about `targetWidth` pixels. Specs only estimate their label widths, so a result
 * outside `widthTolerance` is retried once with a corrected width.
 */
async function renderToWidth(
  buildSpec: (width: number) => Spec,
  targetWidth: number,
): Promise<SvgImage> {
  const renderAtWidth = (availableWidth: number) =>
    renderSvg(buildSpec(Math.max(Math.floor(availableWidth), minWidthPixels)));
  const getWidthError = ({ width }: SvgImage) => Math.abs(Math.log(width / targetWidth));
  const first = await renderAtWidth(targetWidth);
  if (getWidthError(first) <= widthTolerance) return first;
  const second = await renderAtWidth(2 * targetWidth - first.width);
  // Keep `first` unless `second` is clearly closer: if something else determines the total width, a
  // smaller layout only shrinks the plot area.
  return getWidthError(second) < getWidthError(first) - widthTolerance / 2 ? second : first;
}

export async function renderPage(
  buildSpec: (width: number) => Spec,
  widthMillimetres: number,
  labelPoints: number,
): Promise<Page> {
  const targetWidth = (widthMillimetres * pointsPerMillimetre * labelFontPixels) / labelPoints;
  const image = await renderToWidth(buildSpec, targetWidth);
  const widthForMaxHeight = Math.min(
    targetWidth,
    (image.height * widthMillimetres) / maxHeightMillimetres,
  );
  const width = Math.ceil(Math.max(image.width, targetWidth / maxScale, widthForMaxHeight));
  const left = Math.round((image.width - width) / 2);
  const height = Number(((widthMillimetres * image.height) / width).toFixed(3));
  if (!(height >= 1)) throw new RangeError("It has no height.");
  const svg =
    `<?xml version="1.0" encoding="UTF-8"?>\n<svg xmlns="http://www.w3.org/2000/svg" ` +
    `width="${widthMillimetres}mm" height="${height}mm" viewBox="${left} 0 ${width} ${image.height}">` +
    `<rect x="${left}" width="${width}" height="${image.height}" fill="white"/>` +
    `${image.marks}</svg>\n`;
  return { svg, height, points: (labelPoints * targetWidth) / width };
}
