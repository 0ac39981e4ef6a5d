// Sample labels and downsampling for figures.
import { getItem, type SampleColumns } from "../data";

/** Returns the row number, time and station of sample `i`, as columns of a figure's data table. */
export function getSampleIdentifiers(samples: SampleColumns, i: number) {
  const seconds = getItem(samples.time, i);
  const time = seconds === null ? "" : new Date(seconds * 1000).toISOString();
  return {
    row: getItem(samples.row, i),
    time: time.replace(/(T00:00:00)?\..*/, ""),
    station: getItem(samples.station, i),
  };
}

/** Formats the label of sample `i`, for example "Row 12, 2020-03-01 09:30, Weir". */
export function formatSampleName(samples: SampleColumns, i: number): string {
  const { row, time, station } = getSampleIdentifiers(samples, i);
  return [`Row ${row}`, time.replace(/T(..:..).*/, " $1"), station].filter(Boolean).join(", ");
}

/**
 * Returns about `targetCount` evenly spaced indices into `values`, plus the indices of the minimum
 * and maximum.
 */
export function downsampleIndices(values: number[], targetCount: number): number[] {
  const [minIndex, maxIndex] = [Math.min(...values), Math.max(...values)].map((extreme) =>
    values.indexOf(extreme),
  );
  const getBin = (i: number) => Math.floor((i * targetCount) / values.length);
  return [...values.keys()].filter(
    (i) => getBin(i) > getBin(i - 1) || i === minIndex || i === maxIndex,
  );
}
