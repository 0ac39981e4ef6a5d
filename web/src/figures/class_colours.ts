import { getItem } from "../data";
import type { ClassLegend } from "../panels";

// Colours from the Okabe-Ito and Paul Tol palettes. The positive class has the darkest colour, so
// that it is distinguishable in greyscale.
const classPalette = ["#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#0072b2", "#999933", "#8a939d"];
const positiveClassColour = "#a81c1c";

/**
 * Returns the colour channel for marks whose field `of` is a class index, and the Vega parameter
 * from which the legend reads the class names.
 */
export function buildClassColourChannel(
  { names, concern: positiveClass }: ClassLegend,
  classIndices = names.map((_, classIndex) => classIndex),
) {
  const range = classIndices.map((classIndex) =>
    classIndex === positiveClass
      ? positiveClassColour
      : getItem(
          classPalette,
          (classIndex > positiveClass ? classIndex - 1 : classIndex) % classPalette.length,
        ),
  );
  const columns = names.some((name) => name.length > 10) ? 1 : 3;
  const labelExpr = "classes[datum.value]";
  const legend = {
    title: null,
    orient: "bottom",
    columns,
    labelExpr,
    symbolType: "circle",
  } as const;
  return {
    param: { name: "classes", value: names },
    color: {
      field: "of",
      type: "nominal" as const,
      scale: { domain: classIndices, range },
      legend,
    },
  };
}
