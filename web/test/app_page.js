// Page object for the web app in Chromium. It provides user actions, and records errors in
// `problems`.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { env } from "node:process";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Locator} Locator */

/**
 * Opens the app at `baseUrl`. Uploads are read from `directory`, and downloads are saved to it. An
 * empty `token` leaves the app signed out.
 * @param {string} baseUrl
 * @param {string} directory
 * @param {string} token
 */
export async function openApp(baseUrl, directory, token) {
  const executablePath = env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(60_000);
  /** @type {string[]} */
  const problems = [];
  // Ignore HTTP 400 and 401: the browser logs them as errors, but the app handles and displays
  // them.
  page.on("console", (message) => {
    if (message.type() === "error" && !/status of 40[01]/.test(message.text()))
      problems.push(message.text());
  });
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => request.url().includes(baseUrl) || problems.push(request.url()));
  await page.goto(token ? `${baseUrl}?token=${token}` : baseUrl);

  const waitUntilIdle = () =>
    page.locator("[aria-busy=true]").first().waitFor({ state: "detached" });

  /**
   * Saves a screenshot, and checks for horizontal overflow at a phone's width (390 pixels).
   * @param {string} name
   */
  async function captureScreen(name) {
    await waitUntilIdle();
    await page.screenshot({ path: `app_${name}.png`, fullPage: true });
    await page.setViewportSize({ width: 390, height: 800 });
    if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth))
      problems.push(`${name} is too wide for a phone`);
    await page.setViewportSize({ width: 1280, height: 800 });
  }

  /** @param {string} name */
  async function dropFile(name) {
    const bytes = readFileSync(`${directory}/${name}`).toString("base64");
    const dataTransfer = await page.evaluateHandle(
      (file) => {
        const transfer = new DataTransfer();
        const content = Uint8Array.from(atob(file.bytes), (character) => character.charCodeAt(0));
        transfer.items.add(new File([content], file.name));
        return transfer;
      },
      { name, bytes },
    );
    await page.dispatchEvent(".drop", "drop", { dataTransfer });
  }

  /**
   * Presses Tab until `target` has focus, and then presses `key` unless it is empty.
   * @param {Locator} target
   * @param {string} key
   */
  async function tabTo(target, key = "") {
    await target.waitFor();
    for (
      let pressCount = 0;
      !(await target.evaluate((element) => element.matches(":focus")));
      pressCount++
    ) {
      if (pressCount > 100) throw new Error("Tab does not reach it.");
      await page.keyboard.press("Tab");
    }
    if (key) await page.keyboard.press(key);
  }

  /** @param {() => Promise<unknown>} action */
  async function saveDownload(action) {
    const [file] = await Promise.all([page.waitForEvent("download"), action()]);
    await file.saveAs(`${directory}/${file.suggestedFilename()}`);
  }

  /** Waits until the embedded report has rendered a figure, and returns the report's text. */
  async function readReportText() {
    const frame = page.frameLocator("iframe");
    await frame.locator("[data-panel] svg").first().waitFor();
    return frame.locator("body").innerText();
  }

  return {
    browser,
    page,
    problems,
    waitUntilIdle,
    captureScreen,
    dropFile,
    tabTo,
    saveDownload,
    readReportText,
  };
}
