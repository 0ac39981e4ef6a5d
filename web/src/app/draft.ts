// The job request being edited. It is stored in `sessionStorage`, so it survives a page reload.
import type { Job, JobKind, OptionDefinition, JobRequest, OptionValues } from "./api";

export interface JobDraft {
  kind: JobKind;
  files: string[];
  /** Option values for all job kinds, so that changing `kind` discards none. */
  settings: OptionValues;
}

/**
 * A pseudo-option: no command declares `study_file`, but the form edits it like any other option.
 */
export const studyFileOption: OptionDefinition = {
  name: "study_file",
  help: "A study.toml whose settings to start from. Its own data files are replaced by yours.",
  type: "text",
  default: "",
  choices: [],
  is_file: true,
};

export function saveDraft(draft: JobDraft): void {
  sessionStorage.setItem("draft", JSON.stringify(draft));
}

export function loadDraft(): JobDraft | null {
  return JSON.parse(sessionStorage.getItem("draft") ?? "null") as JobDraft | null;
}

export function createDraftFromJob({ kind, order }: Job): JobDraft {
  // The server returns the request as it was submitted, so a scalar may replace a one-item list.
  const jobRequest = order as JobRequest | null;
  const entries = Object.entries<unknown>({
    ...jobRequest?.options,
    study_file: jobRequest?.study_file,
  });
  const definedEntries = entries.filter(([, value]) => value !== undefined && value !== null);
  const settings = Object.fromEntries(
    definedEntries.map(([name, value]) => [name, [value].flat().map(String)]),
  );
  return { kind, files: [jobRequest?.files ?? []].flat(), settings };
}

export function openDraftEditor(draft: JobDraft): void {
  saveDraft(draft);
  location.hash = "#/new";
}

/** Returns the entries of `settings` whose names are declared in `options`. */
export function filterSettings(settings: OptionValues, options: OptionDefinition[]): OptionValues {
  const isDeclared = (name: string) => options.some((option) => option.name === name);
  return Object.fromEntries(Object.entries(settings).filter(([name]) => isDeclared(name)));
}

export function buildJobRequest(
  { kind, files, settings }: JobDraft,
  options: OptionDefinition[],
): JobRequest {
  const studyFile = kind === "study" ? settings.study_file?.[0] : undefined;
  return { kind, files, options: filterSettings(settings, options), study_file: studyFile };
}
