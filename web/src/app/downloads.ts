// The Downloads tab of a finished job: its output files, figure archives and command line.

import { createButton, createElement } from "../page/elements";
import { api, type Job } from "./api";
import {
  createBox,
  createCard,
  createHint,
  createList,
  downloadBlob,
  renderAsync,
} from "./components";

const primaryFiles: [file: string, title: string, about: string][] = [
  ["report.html", "Report", "One file that opens in any browser, offline, and prints."],
  ["results.xlsx", "Workbook", "The report’s tables for Excel, a sheet each."],
  ["model.thalweg", "Model", "For thalweg predict and thalweg watch, on any computer."],
  ["index.csv", "Index", "Every value, with what it is made of."],
];

function createDownloadLink({ id }: Job, file: string, className = ""): HTMLElement {
  return createElement(
    "a",
    { href: `${api.getFileUrl(id, file)}?download`, download: file, className },
    file,
  );
}

function createFigureExportCard({ id }: Job): HTMLElement {
  const status = createBox("status");
  const buttons = ["png", "svg", "pdf"].map((format) => {
    const downloadFigures = async () => {
      status.replaceChildren(createHint("Drawing the figures"));
      downloadBlob(`figures-${format}.zip`, await api.fetchFigureArchive(id, format));
      return [];
    };
    const title = format.toUpperCase();
    return createButton(title, () => renderAsync(status, downloadFigures), `Figures as ${title}`);
  });
  return createCard(
    "Figures",
    createHint("All of them in a zip, at a journal’s width."),
    createBox("actions", ...buttons),
    status,
  );
}

export function createDownloadsTab(job: Job): Node[] {
  const cards = primaryFiles
    .filter(([file]) => job.files.includes(file))
    .map(([file, title, description]) =>
      createCard(
        title,
        createHint(description),
        createBox("actions", createDownloadLink(job, file, "button")),
      ),
    );
  const otherFiles = job.files.filter((file) => !primaryFiles.some(([name]) => name === file));
  const command = createBox(
    "command",
    createHint("The same from the command line"),
    createElement("code", {}, job.command),
  );
  const links = createList(
    otherFiles.map((file) => createDownloadLink(job, file)),
    "links",
  );
  const secondaryContent = [
    ...(otherFiles.length > 0 ? [links] : []),
    ...(job.command ? [command] : []),
  ];
  return [
    createBox(
      "stack",
      createBox("tiles", ...cards, createFigureExportCard(job)),
      ...(secondaryContent.length ? [createCard("For programs", ...secondaryContent)] : []),
    ),
  ];
}
