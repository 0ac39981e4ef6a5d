// Zoom controls for series plots: a time range, set by dragging or by sliders, and a station
// filter.
import type { Analysis } from "../data";
import { createButton, createElement, createMenu } from "./elements";
import { renderPlots, type Plot } from "./plots";

const minDragPixels = 8;
const minSpanFraction = 0.001;

type ZoomCallback = (from: number, to: number) => void;

/**
 * Calls `onZoom` with the ends of a mouse drag, as fractions of the plot's width. A touch drag
 * scrolls the page instead.
 */
function addDragHandler({ container, canvas }: Plot, onZoom: ZoomCallback): void {
  canvas.onmousedown = ({ clientX: startX }) => {
    const area = canvas.querySelector(".root .background")?.getBoundingClientRect();
    if (area === undefined) return;
    const { left, top } = container.getBoundingClientRect();
    const brush = container.appendChild(createElement("div", { className: "brush" }));
    const clampX = (x: number) => Math.min(Math.max(x, area.left), area.right);
    const getDragRange = (x: number) =>
      [clampX(Math.min(startX, x)), clampX(Math.max(startX, x))] as const;
    const onMouseMove = ({ clientX }: MouseEvent) => {
      const [from, to] = getDragRange(clientX);
      brush.style.cssText = `left:${from - left}px;width:${to - from}px;top:${area.top - top}px;height:${area.height}px`;
    };
    const onMouseUp = ({ clientX }: MouseEvent) => {
      removeEventListener("mousemove", onMouseMove);
      brush.remove();
      const [from, to] = getDragRange(clientX);
      if (to - from > minDragPixels)
        onZoom((from - area.left) / area.width, (to - area.left) / area.width);
    };
    addEventListener("mousemove", onMouseMove);
    addEventListener("mouseup", onMouseUp, { once: true });
  };
}

function createStationMenu(plot: Plot, stations: string[]): HTMLElement {
  const { label, setOptions } = createMenu("station", "Station", (index) => {
    plot.zoom.station = stations[index];
    void renderPlots([plot]);
  });
  setOptions([["All", -1], ...stations.map((name, i): [string, number] => [name, i])], -1);
  return label;
}

function addPlotZoomControls(plot: Plot, stations: string[]): void {
  const createSlider = (name: string, value: string) =>
    createElement("input", { type: "range", name, max: "1", step: "any", value });
  const [startSlider, endSlider] = [createSlider("from", "0"), createSlider("to", "1")];
  const setSpan: ZoomCallback = (from, to) => {
    plot.zoom.span = [from, to];
    [startSlider.valueAsNumber, endSlider.valueAsNumber] = [from, to];
    void renderPlots([plot]);
  };
  startSlider.oninput = () => {
    setSpan(
      Math.min(startSlider.valueAsNumber, endSlider.valueAsNumber - minSpanFraction),
      endSlider.valueAsNumber,
    );
  };
  endSlider.oninput = () => {
    setSpan(
      startSlider.valueAsNumber,
      Math.max(endSlider.valueAsNumber, startSlider.valueAsNumber + minSpanFraction),
    );
  };
  addDragHandler(plot, (from, to) => {
    const [first, last] = plot.zoom.span ?? [0, 1];
    setSpan(first + from * (last - first), first + to * (last - first));
  });
  plot.container.classList.add("zoomable");
  plot.canvas.after(
    createElement(
      "div",
      { className: "controls" },
      createElement("label", {}, "Drag to zoom, or from", startSlider),
      createElement("label", {}, "to", endSlider),
      createButton("Show all", () => {
        setSpan(0, 1);
      }),
      ...(stations.length > 1 ? [createStationMenu(plot, stations)] : []),
    ),
  );
}

export function addZoomControls({ parts: partitions }: Analysis, plots: Plot[]): void {
  const stations = [...new Set(partitions.flatMap((partition) => partition.station))].sort();
  for (const plot of plots) {
    if (["series", "residual_series"].includes(plot.panel.kind))
      addPlotZoomControls(plot, stations);
  }
}
