// Usage: node work_app.js PORT DIRECTORY SCENARIO [TOKEN]
// Runs SCENARIO against the web app at 127.0.0.1:PORT, and prints the recorded text as JSON.
import { argv, stdout } from "node:process";
import { openApp } from "./app_page.js";

const [port = "", directory = "", scenarioName = "", token = ""] = argv.slice(2);
const app = await openApp(`http://127.0.0.1:${port}/`, directory, token);
const { page, captureScreen, dropFile, tabTo, saveDownload } = app;
/** @type {Record<string, string>} */
const results = {};

/** @param {string} name */
const getButton = (name) => page.getByRole("button", { name, exact: true });
/** @param {string} name */
const getLink = (name) => page.getByRole("link", { name, exact: true });
/** @param {string} name */
const getField = (name) => page.getByLabel(name, { exact: true });

/** @param {string} name @param {string} selector */
async function recordText(name, selector) {
  await page.waitForSelector(selector);
  await app.waitUntilIdle();
  results[name] = await page.innerText(selector);
}

async function recordPrediction() {
  await recordText("estimate", ".facts");
  await recordText("waterfall", ".waterfall");
  await recordText("waterfall_end", ".waterfall tr:last-child td:last-child");
}

async function runMouseScenario() {
  await page.waitForSelector(".drop");
  if (page.url().includes("token")) app.problems.push("the token is still in the address bar");
  await captureScreen("home");
  await dropFile("river.xlsx");
  await getField("Column to estimate").selectOption("COD (mg/L)");
  await getField("Permit limit, if there is one").fill("9");
  await page.click("h1");
  await getField("Use of pH").selectOption("Not used");
  await recordText("reading", ".heading");
  await recordText("command", "code");
  await captureScreen("setup");
  await getButton("Run the study").click();
  results.report = await app.readReportText();
  await captureScreen("report");
  await getLink("Downloads").click();
  await saveDownload(() => getLink("model.thalweg").click());
  await saveDownload(() => getLink("results.xlsx").click());
  await saveDownload(() => getButton("Figures as SVG").click());
  await captureScreen("downloads");
  await getLink("Predict").click();
  await getField("SS (mg/L)").fill("<4");
  await getField("TOC (mg/L)").fill("3.4");
  await getField("weather").selectOption("wet");
  await getButton("Estimate").click();
  await recordPrediction();
  await dropFile("new.csv");
  await saveDownload(() => getButton("Download all as CSV").click());
  await captureScreen("predict");
  await getButton("Why? Row 3, COD").click();
  await recordText("why", "dialog .estimate");
  await captureScreen("why");
  await getButton("Close").click();
  await getLink("All studies").click();
  await recordText("studies", ".jobs");
  await captureScreen("studies");
}

async function runKeyboardScenario() {
  /** @param {string} name @param {string} text */
  const typeInto = (name, text) => tabTo(getField(name)).then(() => page.keyboard.type(text));
  const fileChooser = page.waitForEvent("filechooser");
  await tabTo(page.getByLabel("Drop a file here"), "Enter");
  await (await fileChooser).setFiles(`${directory}/river.xlsx`);
  await typeInto("Column to estimate", "COD");
  await typeInto("Permit limit, if there is one", "9");
  await typeInto("Use of pH", "Not");
  await recordText("reading", ".heading");
  await recordText("command", "code");
  await tabTo(getButton("Run the study"), "Enter");
  results.report = await app.readReportText();
  await tabTo(getLink("Downloads"), "Enter");
  await saveDownload(() => tabTo(getLink("model.thalweg"), "Enter"));
  await tabTo(getLink("Predict"), "Enter");
  await typeInto("SS (mg/L)", "<4");
  await typeInto("TOC (mg/L)", "3.4");
  await typeInto("weather", "wet");
  await tabTo(getButton("Estimate"), "Space");
  await recordPrediction();
}

async function runErrorScenario() {
  await dropFile("large.csv");
  await recordText("large", ".problem");
  await dropFile("broken.xlsx");
  await recordText("broken", ".reading .problem");
  results.can_run_broken = String(await getButton("Run the study").isEnabled());
  await getLink("All studies").click();
  await dropFile("doubtful.csv");
  await recordText("doubtful", ".reading .problem");
  await captureScreen("refused");
  await getButton("The day comes first").click();
  await recordText("columns", ".columns");
  await getField("Column to estimate").selectOption("COD (mg/L)");
  await getButton("Run the study").click();
  await recordText("failed", ".narrow .problem");
  await captureScreen("failed");
  await getButton("Take “2.o4” as missing").click();
  await page.getByText("More options").click();
  await getField("Split").fill("random:0.7");
  await getField("Repeats").fill("1000");
  await page.click("h1");
  await page.reload();
  await recordText("command", "code");
  await page.getByText("More options").click();
  await captureScreen("options");
  await getButton("Run the study").click();
  await page.getByText(/^[1-9]\d* of \d+ steps$/).waitFor();
  await captureScreen("running");
  await getButton("Cancel").click();
  await recordText("cancelled", "h2:text('Cancelled')");
  await captureScreen("cancelled");
}

async function runRankingScenario() {
  await dropFile("river.csv");
  await getField("Column to estimate").selectOption("COD (mg/L)");
  await getField("Class limits, to rank samples for testing").fill("8,10");
  await page.getByText("More options").click();
  await getField("Models").fill("linear");
  await getButton("Run the study").click();
  await getLink("Predict").click();
  await dropFile("river.csv");
  await recordText("first", ".predictions tbody tr");
  await captureScreen("ranking");
  await page.click(".predictions button");
  await recordText("why", "dialog .estimate");
  await getButton("Close").click();
  await getLink("All studies").click();
  await page.getByText("Your files").click();
  await captureScreen("files");
  page.once("dialog", (dialog) => void dialog.accept());
  await getButton("Delete river.csv").click();
  await page.locator(".files li").waitFor({ state: "detached" });
}

async function runSignInExploreIndexScenario() {
  await getField("Token").fill("a-token-that-is-wrong");
  await getButton("Sign in").click();
  await recordText("wrong_token", ".problem");
  await captureScreen("sign_in");
  await getField("Token").fill("a-token-for-this-test");
  await getButton("Sign in").click();
  await dropFile("river.csv");
  await page.getByLabel("Explore").check();
  await getButton("Explore the data").click();
  results.exploration = await app.readReportText();
  await captureScreen("exploration");
  await getButton("Change the settings").click();
  await page.getByLabel("Compute an index").check();
  await getField("Index").selectOption("ccme");
  await getField("Limits, for CCME").setInputFiles(`${directory}/limits.csv`);
  await getButton("Remove").waitFor();
  await captureScreen("index");
  await getButton("Compute the index").click();
  await app.readReportText();
  await getLink("Downloads").click();
  await saveDownload(() => getLink("index.csv").click());
}

/** The keys are the SCENARIO arguments that the C++ tests pass. */
const scenarios = new Map(
  Object.entries({
    mouse: runMouseScenario,
    keyboard: runKeyboardScenario,
    trouble: runErrorScenario,
    ranking: runRankingScenario,
    others: runSignInExploreIndexScenario,
  }),
);

try {
  await scenarios.get(scenarioName)?.();
  stdout.write(JSON.stringify({ ...results, problems: app.problems.join("\n") }));
} finally {
  await app.browser.close();
}
