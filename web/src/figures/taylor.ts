import { getBestModelPerLearner, getItem, type Analysis } from "../data";
import {
  foregroundColour,
  getModelStyle,
  attachTable,
  type Layer,
  type LayerSpec,
  type FigureContext,
} from "./style";
import { computeTaylorGrid, buildGridLayers } from "./taylor_grid";
import { formatSignificant, buildTitle, appendUnit, wrapText } from "./formatting";

// Models whose standard deviation exceeds this multiple of the observed one (or of the smallest
// model's, if that is larger) are omitted, because they would compress the others into a corner.
const maxSdRatio = 3;
const starPath = "M0,-1.2L.3,-.4L1.2,-.4L.5,.2L.7,1.2L0,.6L-.7,1.2L-.5,.2L-1.2,-.4L-.3,-.4Z";

function buildMarkers(analysis: Analysis) {
  return getBestModelPerLearner(analysis).map((model) => {
    const { taylorX, taylorY, predictedSd, correlation } = getItem(model.parts, -1);
    const label = model.label;
    const tooltipText = `${label}: SD ${formatSignificant(predictedSd)}, r ${formatSignificant(correlation)}`;
    return {
      ...getModelStyle(model.name),
      label,
      tip: tooltipText,
      x: taylorX ?? 0,
      y: taylorY ?? 0,
      sd: predictedSd ?? 0,
      correlation,
    };
  });
}

function buildMarkerLayer(markers: ReturnType<typeof buildMarkers>, isNarrow: boolean): Layer {
  const domain = markers.map((marker) => marker.label);
  const orient = isNarrow ? "bottom" : "right";
  const legend = { title: null, orient, direction: "vertical", columns: isNarrow ? 2 : 1 } as const;
  const buildLegendChannel = (range: string[]) => ({
    field: "label",
    scale: { domain, range },
    legend,
  });
  return {
    // Reverse the order so that the best model is drawn last, on top.
    data: { values: [...markers].reverse() },
    mark: {
      type: "point",
      filled: true,
      size: 150,
      opacity: 0.95,
      stroke: "white",
      strokeWidth: 0.6,
    },
    encoding: {
      color: buildLegendChannel(markers.map((marker) => marker.colour)),
      shape: buildLegendChannel(markers.map((marker) => marker.shape)),
      tooltip: { field: "tip" },
    },
  };
}

/**
 * Builds a Taylor diagram: each learner's standard deviation and correlation on the holdout
 * partition.
 */
export function buildTaylorSpec({ analysis, model, width }: FigureContext): LayerSpec {
  const observedSd = getItem(model.parts, -1).observedSd ?? 0;
  const markers = observedSd > 0 ? buildMarkers(analysis) : [];
  const maxSd = maxSdRatio * Math.max(observedSd, Math.min(...markers.map((marker) => marker.sd)));
  const visibleMarkers = markers.filter((marker) => marker.sd <= maxSd);
  const minRadius = 1.1 * Math.max(observedSd, ...visibleMarkers.map((marker) => marker.sd)) || 1;
  const hasNegative = visibleMarkers.some((marker) => marker.x < 0);
  const grid = computeTaylorGrid(minRadius, observedSd, hasNegative);
  const isNarrow = width < 620;
  const plotWidth = Math.min(width - (isNarrow ? 90 : 250), hasNegative ? 620 : 420);
  const plotHeight = hasNegative ? plotWidth / 2 : plotWidth;
  const title = wrapText(appendUnit("Standard deviation", analysis.unit), plotWidth);
  const axis = { title, values: grid.ticks, grid: false, domain: false };
  const buildChannel = (field: string, domainMin: number) => ({
    field,
    type: "quantitative" as const,
    scale: { domain: [domainMin, grid.radius], nice: false },
  });
  const observed = {
    x: observedSd,
    y: 0,
    sd: observedSd,
    correlation: 1,
    label: "Observed",
    tip: "Observed",
  };
  const notes = [
    observedSd > 0
      ? "Dotted arcs: centred RMSE. Dashed arc: the observed standard deviation."
      : "The observed values do not vary, so no model can be placed.",
    ...markers
      .filter((marker) => marker.sd > maxSd)
      .map(({ tip: tooltipText }) => `Beyond the rim: ${tooltipText}.`),
  ];
  return {
    ...attachTable(() =>
      [observed, ...markers].map(({ label, sd, correlation }) => ({ of: label, sd, correlation })),
    ),
    title: buildTitle(`${getItem(analysis.parts, -1).title} samples`, notes, width),
    width: plotWidth,
    height: plotHeight,
    encoding: {
      x: { ...buildChannel("x", hasNegative ? -grid.radius : 0), axis },
      y: { ...buildChannel("y", 0), axis: hasNegative ? null : axis },
    },
    layer: [
      ...buildGridLayers(grid),
      buildMarkerLayer(
        [{ ...observed, colour: foregroundColour, shape: starPath }, ...visibleMarkers],
        isNarrow,
      ),
    ],
  };
}
