// The screen of one job: progress while queued or running, and then its results or error.
import { createButton, createElement } from "../page/elements";
import { api, isFinished, type Job } from "./api";
import { createDownloadsTab } from "./downloads";
import { createDraftFromJob, openDraftEditor } from "./draft";
import { createErrorWithFixes } from "./error_fixes";
import { getJobUrl, formatCreationTime } from "./home";
import {
  createBox,
  createCard,
  createHeading,
  createHint,
  getErrorMessage,
  renderAsync,
} from "./components";
import { createPredictTab } from "./predict_tab";

const pollIntervalMilliseconds = 250;

function createProgressCard(job: Job, onFinished: () => unknown): HTMLElement {
  const progressBar = createElement("progress", { ariaLabel: "Progress" });
  const statusText = createHint();
  const renderProgress = ({ state, steps: stepCount, steps_done: completedStepCount }: Job) => {
    if (stepCount > 1) Object.assign(progressBar, { max: stepCount, value: completedStepCount });
    statusText.textContent =
      state === "queued"
        ? "Waiting for an earlier job to finish"
        : stepCount > 1
          ? `${completedStepCount} of ${stepCount} steps`
          : "Working through the data";
  };
  const pollJob = async () => {
    if (!progressBar.isConnected) return;
    try {
      const currentJob = await api.getJob(job.id);
      if (isFinished(currentJob)) return void onFinished();
      renderProgress(currentJob);
    } catch (error) {
      statusText.textContent = getErrorMessage(error);
    }
    setTimeout(() => void pollJob(), pollIntervalMilliseconds);
  };
  renderProgress(job);
  setTimeout(() => void pollJob(), pollIntervalMilliseconds);
  const status = createBox("status");
  const cancelButton = createButton("Cancel", () =>
    renderAsync(status, () => api.cancelJob(job.id).then(() => [])),
  );
  const backgroundHint = createHint(
    "You can leave this page. The work goes on, and will be among your studies.",
  );
  return createCard(
    "Working on it",
    progressBar,
    statusText,
    createBox("actions", cancelButton),
    status,
    backgroundHint,
  );
}

function createJobActions(job: Job): HTMLElement {
  const status = createBox("status");
  const editButton = createButton(
    job.state === "done" ? "Change the settings" : "Set it up again",
    () => {
      openDraftEditor(createDraftFromJob(job));
    },
  );
  const deleteButton = createButton("Delete", () =>
    renderAsync(status, async () => {
      if (!confirm(`Delete “${job.title}”, with all its files?`)) return [];
      await api.deleteJob(job.id);
      location.hash = "#/";
      return [];
    }),
  );
  return job.order ? createBox("actions", editButton, deleteButton, status) : createBox("actions");
}

async function createFailureCard(job: Job): Promise<HTMLElement> {
  if (job.state === "cancelled")
    return createCard(
      "Cancelled",
      createElement("p", {}, "It was stopped before it finished."),
      createJobActions(job),
    );
  const draft = createDraftFromJob(job);
  const onChange = () => {
    openDraftEditor(draft);
  };
  const options = (await api.getOptions())[job.kind] ?? [];
  const error = job.diagnostics.at(-1) ?? { code: "note", arguments: {}, message: "" };
  const errorBox = createErrorWithFixes("It could not be done", error, options, {
    ...draft,
    onChange,
  });
  return createElement("section", { className: "card" }, errorBox, createJobActions(job));
}

function createReportTab({ id }: Job): Node[] {
  const src = api.getFileUrl(id, "report.html");
  return [createElement("iframe", { src, title: "Report", allow: "clipboard-write *" })];
}

async function createResultTabs(job: Job, selectedTab = "report"): Promise<Node[]> {
  const hasModel = job.files.includes("model.thalweg");
  const tabs = [
    { name: "report", title: "Report", createContent: createReportTab },
    ...(hasModel ? [{ name: "predict", title: "Predict", createContent: createPredictTab }] : []),
    { name: "downloads", title: "Downloads", createContent: createDownloadsTab },
  ];
  const links = tabs.map(({ name, title }) =>
    createElement(
      "a",
      { href: `${getJobUrl(job.id)}/${name}`, ariaCurrent: name === selectedTab ? "page" : null },
      title,
    ),
  );
  const href = api.getFileUrl(job.id, "report.html");
  const newTabLink = createElement(
    "a",
    { href, target: "_blank", className: "aside" },
    "Open on its own",
  );
  if (selectedTab === "report") links.push(newTabLink);
  const createContent =
    tabs.find(({ name }) => name === selectedTab)?.createContent ?? createReportTab;
  return [
    createBox("top", createHeading(job.title, formatCreationTime(job)), createJobActions(job)),
    createElement("nav", { ariaLabel: "Results" }, ...links),
    ...(await createContent(job)),
  ];
}

export async function createJobScreen(
  id: string,
  tab: string | undefined,
  rerender: () => unknown,
) {
  const job = await api.getJob(id);
  if (job.state === "done") return createResultTabs(job, tab);
  const body = isFinished(job) ? await createFailureCard(job) : createProgressCard(job, rerender);
  return [createBox("narrow", createHeading(job.title, formatCreationTime(job)), body)];
}
