// The setup screen, on which the user configures a job for the uploaded files.
import { createElement } from "../page/elements";
import {
  api,
  type Analysis,
  type Diagnostic,
  type Inspection,
  type JobKind,
  type OptionDefinition,
  type OptionsByKind,
} from "./api";
import { createColumnTable, formatInspectionSummary } from "./columns";
import {
  saveDraft,
  buildJobRequest,
  filterSettings,
  studyFileOption,
  type JobDraft,
} from "./draft";
import { createErrorWithFixes } from "./error_fixes";
import { createOptionField, type SettingsEditor } from "./fields";
import { getJobUrl } from "./home";
import {
  createBox,
  createCard,
  createCollapsible,
  createHeading,
  createHint,
  createErrorBox,
  renderAsync,
} from "./components";
import { createAdvancedFields, createMainFields, createTaskSelector } from "./task_form";

/** Options that two panels show. A change in one panel re-renders the others. */
const sharedOptionNames = ["target", "ignore", "station", "study_file"];

class SetupScreen {
  private inspection?: Inspection;
  private readonly summary = createElement("span");
  private readonly inspectionPanel = createBox("reading");
  private readonly parseOptionsPanel = createBox("fields");
  private readonly mainOptionsPanel = createBox("main-fields");
  private readonly advancedOptionsPanel = createBox("further");
  private readonly command = createElement("code");
  private readonly status = createBox("status");
  private readonly runButton = createElement("button", { className: "primary" });

  constructor(
    private readonly draft: JobDraft,
    private readonly analyses: Analysis[],
    private readonly options: OptionsByKind,
  ) {}

  /**
   * Creates the editor for the fields in `container`. A change made through it does not re-render
   * `container`, because the user is still editing there.
   */
  private createEditor(container: HTMLElement | null): SettingsEditor {
    const onChange = (name: string) => {
      saveDraft(this.draft);
      if (this.options.inspect.some((option) => option.name === name)) void this.inspect(container);
      else if (sharedOptionNames.includes(name)) this.renderPanels(container);
      void this.renderCommandLine();
    };
    return { settings: this.draft.settings, onChange };
  }

  private buildRequest() {
    return buildJobRequest(this.draft, this.options[this.draft.kind] ?? []);
  }

  private renderCommandLine() {
    return renderAsync(
      this.command,
      async () => [(await api.getCommandLine(this.buildRequest())).command],
      ({ message }) => message,
    );
  }

  private renderPanels(skippedContainer: HTMLElement | null): void {
    const { kind } = this.draft;
    const { inspection, options } = this;
    const renderPanel = (
      container: HTMLElement,
      createChildren: (editor: SettingsEditor) => Node[],
    ) => {
      if (container !== skippedContainer)
        container.replaceChildren(...createChildren(this.createEditor(container)));
    };
    const isTaskOption = ({ name }: OptionDefinition) =>
      !options.inspect.some((option) => option.name === name);
    const taskOptions = [
      ...(options[kind] ?? []).filter(isTaskOption),
      ...(kind === "study" ? [studyFileOption] : []),
    ];
    renderPanel(this.mainOptionsPanel, (editor) =>
      createMainFields(kind, taskOptions, inspection?.columns ?? [], editor),
    );
    renderPanel(this.advancedOptionsPanel, (editor) =>
      createAdvancedFields(kind, taskOptions, editor),
    );
    renderPanel(this.parseOptionsPanel, (editor) =>
      options.inspect.map((option) => createOptionField(option, editor)),
    );
    if (inspection)
      renderPanel(this.inspectionPanel, (editor) => createColumnTable(inspection, kind, editor));
    this.runButton.textContent =
      this.analyses.find((analysis) => analysis.kind === kind)?.submit_label ?? "Run";
    this.runButton.disabled = inspection === undefined;
    this.summary.textContent = inspection ? formatInspectionSummary(inspection) : "Not read yet";
  }

  private async inspect(activeContainer: HTMLElement | null): Promise<void> {
    const { files, settings } = this.draft;
    const createParseError = (error: Diagnostic) => {
      this.inspection = undefined;
      return createErrorWithFixes(
        "This file could not be read",
        error,
        this.options.inspect,
        this.createEditor(null),
      );
    };
    const loadInspection = async () => {
      this.inspection = await api.inspectFiles(
        files,
        filterSettings(settings, this.options.inspect),
      );
      return [];
    };
    await renderAsync(this.inspectionPanel, loadInspection, createParseError);
    this.renderPanels(activeContainer);
  }

  private submitForm(): void {
    const submitJob = async () => {
      location.hash = getJobUrl((await api.startJob(this.buildRequest())).id);
      return [];
    };
    void renderAsync(this.status, submitJob, ({ message }) =>
      createErrorBox("It cannot start", createElement("p", {}, message)),
    );
  }

  async createContent(title: string): Promise<Node[]> {
    await Promise.all([this.inspect(null), this.renderCommandLine()]);
    const selectKind = (kind: JobKind) => {
      this.draft.kind = kind;
      saveDraft(this.draft);
      this.renderPanels(null);
      void this.renderCommandLine();
    };
    const taskCard = createCard(
      "What to do",
      createTaskSelector(this.analyses, this.draft.kind, selectKind),
      this.mainOptionsPanel,
      this.runButton,
      this.status,
    );
    const form = createElement("form", {}, taskCard);
    form.onsubmit = (event) => {
      event.preventDefault();
      this.submitForm();
    };
    const columnsCard = createCard(
      "How the file was read",
      this.inspectionPanel,
      createCollapsible("Correct the reading", this.parseOptionsPanel),
    );
    const command = createBox(
      "command",
      createHint("The same from the command line"),
      this.command,
    );
    const advancedCard = createElement(
      "section",
      { className: "card" },
      createCollapsible("More options", this.advancedOptionsPanel),
      command,
    );
    return [
      createHeading(title, this.summary),
      createBox("beside", form, createBox("stack", columnsCard, advancedCard)),
    ];
  }
}

export async function createSetupScreen(draft: JobDraft): Promise<Node[]> {
  const [analyses, options, uploads] = await Promise.all([
    api.listAnalyses(),
    api.getOptions(),
    api.listUploads(),
  ]);
  const fileNames = uploads.filter(({ id }) => draft.files.includes(id)).map(({ name }) => name);
  return new SetupScreen(draft, analyses, options).createContent(fileNames.join(", "));
}
