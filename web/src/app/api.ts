// Typed client for the HTTP API. `npm run generate` derives the types from
// apps/server/openapi.json.
import type {
  Analysis,
  Diagnostic,
  ErrorBody,
  ExplainResponses,
  File as Upload,
  Health,
  Inspection,
  Job,
  ListOptionsResponse,
  ModelFile,
  Order,
  PredictResponses,
  Samples,
  ShowCommandResponse,
} from "../../generated";

export type {
  Analysis,
  Column,
  Diagnostic,
  Explanation,
  File as Upload,
  Inspection,
  Job,
  ListOptionsResponse as OptionsByKind,
  Model as ModelInfo,
  ModelFile as ModelFileInfo,
  ModelInput as ModelFeature,
  Option as OptionDefinition,
  Order as JobRequest,
  Prediction,
  Samples as SampleSource,
} from "../../generated";

export type JobKind = Job["kind"];
/** The form's option values. It holds every value as a list of strings, which the API accepts. */
export type OptionValues = Record<string, string[]>;

export const isFinished = ({ state }: Job) => state !== "queued" && state !== "running";

/** A failed request. `status` is the HTTP status code, or 0 if the server is unreachable. */
export class HttpError extends Error {
  constructor(
    message: string,
    readonly status: number,
    readonly diagnostic?: Diagnostic,
  ) {
    super(message);
  }
}

async function sendRequest(path: string, request: RequestInit = {}): Promise<Response> {
  const response = await fetch(`api/${path}`, request).catch(() => {
    throw new HttpError("Thalweg does not answer. Check that it is still running.", 0);
  });
  if (response.ok) return response;
  const { error: message, ...details } = (await response.json()) as ErrorBody;
  throw new HttpError(message, response.status, { ...details, message });
}

const buildPostRequest = (body: object) => ({
  method: "POST",
  headers: { "Content-Type": "application/json" },
  body: JSON.stringify(body),
});

async function fetchJson<ResponseBody>(path: string, request?: RequestInit): Promise<ResponseBody> {
  return (await (await sendRequest(path, request)).json()) as ResponseBody;
}

const getStudyPath = (id: string) => `studies/${encodeURIComponent(id)}`;

export const api = {
  signIn: (token: string) =>
    sendRequest("session", { method: "POST", headers: { Authorization: `Bearer ${token}` } }),
  getHealth: () => fetchJson<Health>("health"),
  listAnalyses: () => fetchJson<Analysis[]>("analyses"),
  getOptions: () => fetchJson<ListOptionsResponse>("options"),
  listUploads: () => fetchJson<Upload[]>("files"),
  uploadFile: async (file: File) => {
    const maxBytes = (await api.getHealth()).limits.upload_bytes;
    if (file.size > maxBytes)
      throw new HttpError(`${file.name} is past the limit of ${maxBytes / 2 ** 20} MB.`, 413);
    return fetchJson<Upload>(`files?name=${encodeURIComponent(file.name)}`, {
      method: "POST",
      body: file,
    });
  },
  deleteUpload: (id: string) => sendRequest(`files/${id}`, { method: "DELETE" }),
  inspectFiles: (files: string[], options: OptionValues) =>
    fetchJson<Inspection>("inspect", buildPostRequest({ files, options })),
  getCommandLine: (jobRequest: Order) =>
    fetchJson<ShowCommandResponse>("command", buildPostRequest(jobRequest)),
  startJob: (jobRequest: Order) => fetchJson<Job>("studies", buildPostRequest(jobRequest)),
  listJobs: () => fetchJson<Job[]>("studies"),
  getJob: (id: string) => fetchJson<Job>(getStudyPath(id)),
  cancelJob: (id: string) => fetchJson<Job>(`${getStudyPath(id)}/cancel`, { method: "POST" }),
  deleteJob: (id: string) => sendRequest(getStudyPath(id), { method: "DELETE" }),
  getFileUrl: (id: string, name: string) =>
    `api/${getStudyPath(id)}/files/${encodeURIComponent(name)}`,
  fetchFigureArchive: async (id: string, format: string) =>
    (await sendRequest(`${getStudyPath(id)}/figures?format=${format}`)).blob(),
  getModelFileInfo: (id: string) => fetchJson<ModelFile>(`${getStudyPath(id)}/model`),
  predict: (id: string, samples: Samples) =>
    fetchJson<PredictResponses[200]>(`${getStudyPath(id)}/predict`, buildPostRequest(samples)),
  predictAsCsv: async (id: string, samples: Samples) =>
    (await sendRequest(`${getStudyPath(id)}/predict?format=csv`, buildPostRequest(samples))).blob(),
  explain: (id: string, samples: Samples, sampleIndex: number) =>
    fetchJson<ExplainResponses[200]>(
      `${getStudyPath(id)}/explain`,
      buildPostRequest({ ...samples, only: sampleIndex }),
    ),
};
