// Opens a report in Chromium, and records console output, errors, requests and dialogs in
// `problems`.
import { pathToFileURL } from "node:url";

/** @typedef {Awaited<ReturnType<typeof openReportPage>>} ReportPage */

/** @param {import("playwright-core").Page} page @param {string} path */
export async function openReportPage(page, path) {
  page.setDefaultTimeout(120_000);
  const url = pathToFileURL(path).href;
  /** @type {string[]} */
  const problems = [];
  page.on("console", (message) => problems.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => problems.push(`error: ${error.message}`));
  page.on(
    "request",
    (request) => request.url() !== url && problems.push(`request: ${request.url()}`),
  );
  page.on("dialog", (dialog) => {
    problems.push(`dialog: ${dialog.message()}`);
    void dialog.dismiss();
  });
  await page.goto(url);

  /**
   * Waits until every expanded figure is rendered. The `toggle` event fires in a later task, so
   * this first waits for one frame and one task.
   */
  const waitUntilIdle = async () => {
    await page.evaluate(
      () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))),
    );
    await page.waitForSelector("body[aria-busy=false]");
  };
  return { page, problems, waitUntilIdle };
}
