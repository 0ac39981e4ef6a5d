// The home screen: a drop zone for new files, and the lists of jobs and uploads.

import { createButton, createElement } from "../page/elements";
import { api, isFinished, type Diagnostic, type Job, type Upload } from "./api";
import { openDraftEditor } from "./draft";
import {
  createBox,
  createCard,
  createDropZone,
  createCollapsible,
  createHeading,
  createHint,
  createList,
  createErrorBox,
  renderAsync,
} from "./components";

const stateLabels = {
  queued: "Waiting",
  running: "Running",
  done: "Finished",
  failed: "Failed",
  cancelled: "Cancelled",
};

export const getJobUrl = (id: string) => `#/study/${encodeURIComponent(id)}`;

export const formatCreationTime = ({ created }: Job) =>
  new Date(created).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

function createJobLink(job: Job): HTMLElement {
  const link = createElement("a", { href: getJobUrl(job.id) });
  const renderJob = (currentJob: Job) => {
    link.replaceChildren(...createJobSummary(currentJob));
    // If the request fails, the link keeps the last known state.
    const pollJob = () => link.isConnected && api.getJob(job.id).then(renderJob, String);
    if (!isFinished(currentJob)) setTimeout(() => void pollJob(), 1000);
  };
  renderJob(job);
  return link;
}

function createJobSummary(job: Job): Node[] {
  return [
    createBox("about", createElement("strong", {}, job.title), createHint(job.messages[0] ?? "")),
    createElement("time", { dateTime: job.created }, formatCreationTime(job)),
    createElement("span", { className: `state ${job.state}` }, stateLabels[job.state]),
  ];
}

/** Opens the setup screen for `uploads`, treating a .toml file as the study file. */
function startDraft(uploads: Upload[]): never[] {
  const getUploadIds = (isStudyFile: boolean) =>
    uploads.filter(({ name }) => /\.toml$/i.test(name) === isStudyFile).map(({ id }) => id);
  if (getUploadIds(false).length === 0)
    throw new Error("Drop the study file together with its data.");
  openDraftEditor({
    kind: "study",
    files: getUploadIds(false),
    settings: getUploadIds(true).length ? { study_file: getUploadIds(true) } : {},
  });
  return [];
}

function createUploadItem(file: Upload, status: HTMLElement): HTMLElement {
  const { id, name, bytes } = file;
  const openUpload = () => renderAsync(status, () => Promise.resolve([file]).then(startDraft));
  const deleteUpload = () =>
    renderAsync(status, async () => {
      if (!confirm(`Delete Thalweg’s copy of ${name}? Its studies stay, but cannot be run again.`))
        return [];
      await api.deleteUpload(id);
      listItem.remove();
      return [];
    });
  const size = `${Math.ceil(bytes / 1024).toLocaleString("en")} kB`;
  const listItem = createElement(
    "li",
    {},
    createBox("about", createElement("strong", {}, name), createHint(size)),
    createButton("Open", openUpload, `Open ${name}`),
    createButton("Delete", deleteUpload, `Delete ${name}`),
  );
  return listItem;
}

function createUploadList(uploads: Upload[]): HTMLElement {
  const status = createBox("status");
  const sortedUploads = [...uploads].sort((a, b) => a.name.localeCompare(b.name));
  const listItems = sortedUploads.map((file) => createUploadItem(file, status));
  const list = createElement("ul", { className: "files" }, ...listItems);
  return createElement(
    "section",
    { className: "card" },
    createCollapsible("Your files", list, status),
  );
}

export async function createHomeScreen(): Promise<Node[]> {
  const [jobs, uploads, { workspace }] = await Promise.all([
    api.listJobs(),
    api.listUploads(),
    api.getHealth(),
  ]);
  const status = createBox("status");
  const createUploadError = ({ message }: Diagnostic) =>
    createErrorBox("This file cannot be used", createElement("p", {}, message));
  const dropZone = createDropZone(
    "Drop a file here, or choose one",
    "Excel, CSV, OpenDocument, or an agency’s export, as it is",
    (files) =>
      renderAsync(
        status,
        () => Promise.all(files.map(api.uploadFile)).then(startDraft),
        createUploadError,
      ),
  );
  const jobsCard = createCard("Your studies", createList(jobs.map(createJobLink), "jobs"));
  return [
    createBox(
      "narrow",
      createHeading(
        "Estimate a slow test from the quick ones",
        "Give Thalweg your monitoring results. It builds a model, tests it on samples that the model has not seen, and tells you how far to trust it.",
      ),
      dropZone,
      status,
      ...(jobs.length > 0 ? [jobsCard] : []),
      ...(uploads.length > 0 ? [createUploadList(uploads)] : []),
      createElement("p", { className: "hint place" }, `Files and studies are kept in ${workspace}`),
    ),
  ];
}
