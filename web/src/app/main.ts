// Entry point of the web app. The URL fragment selects the screen.
import { createElement } from "../page/elements";
import { api, HttpError } from "./api";
import { loadDraft } from "./draft";
import { createField } from "./fields";
import { createHomeScreen } from "./home";
import { createJobScreen } from "./job";
import { createBox, createCard, createHeading, createErrorBox, renderAsync } from "./components";
import { createSetupScreen } from "./setup";

const mainElement = document.querySelector("main") ?? document.body;

function createSignInScreen(): Node[] {
  const tokenInput = createElement("input", {
    type: "password",
    name: "token",
    autocomplete: "current-password",
    required: true,
  });
  const status = createBox("status");
  const submitButton = createElement("button", { className: "primary" }, "Sign in");
  const form = createElement(
    "form",
    {},
    createCard("Sign in", createField("Token", tokenInput), submitButton, status),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    const signIn = () =>
      api
        .signIn(tokenInput.value.trim())
        .then(renderScreen)
        .then(() => []);
    void renderAsync(status, signIn, () => createErrorBox("That token was not accepted"));
  };
  return [
    createBox(
      "narrow",
      createHeading(
        "This server is private",
        "Open the address that thalweg serve printed, or ask whoever runs it for the token.",
      ),
      form,
    ),
  ];
}

async function createCurrentScreen(): Promise<Node[]> {
  const [, route, id = "", tab] = location.hash.split("/").map(decodeURIComponent);
  const draft = loadDraft();
  try {
    if (route === "study") return await createJobScreen(id, tab, renderScreen);
    return await (route === "new" && draft ? createSetupScreen(draft) : createHomeScreen());
  } catch (error) {
    if (error instanceof HttpError && error.status === 401) return createSignInScreen();
    throw error;
  }
}

async function renderScreen(): Promise<void> {
  const wasOnTab = document.activeElement?.closest("nav");
  await renderAsync(mainElement, createCurrentScreen);
  const title = mainElement.querySelector("h1");
  document.title = title ? `${title.textContent} · Thalweg` : "Thalweg";
  const tab = wasOnTab && mainElement.querySelector<HTMLElement>("[aria-current]");
  (tab ?? title)?.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** Exchanges the `token` query parameter for a session cookie, and removes it from the URL. */
async function signInFromUrl(): Promise<void> {
  const token = new URLSearchParams(location.search).get("token");
  if (token === null) return;
  history.replaceState(null, "", location.pathname + location.hash);
  // Ignore errors: with an expired token, the next request shows the sign-in screen.
  await api.signIn(token).catch(() => undefined);
}

// Prevent the browser from navigating to a file that is dropped outside a drop zone.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => {
    if (!(event.target instanceof HTMLInputElement)) event.preventDefault();
  });
}
addEventListener("hashchange", () => void renderScreen());
void signInFromUrl().then(renderScreen);
