// Usage: node visit_reports.js
// Reads one JSON request per line from stdin, and writes one JSON response per line to stdout:
//   {"path": "report.html", "width": 1200}                       describes the rendered report
//   {"path": "report.html", "width": 1200, "steps": ["zoom"]}    runs steps on its controls
// All requests share one Chromium process, because launching it takes as long as rendering a
// report.

import { execFileSync } from "node:child_process";
import { env, stdin, stdout } from "node:process";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import { describeReport } from "./describe_report.js";
import { openReportPage } from "./report_page.js";
import { runControlSteps } from "./report_controls.js";

const browser = await chromium.launch({
  executablePath: env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic", "--disable-sync"],
});
const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] });

/** @param {string} line */
async function handleRequest(line) {
  /** @type {unknown} */
  const request = JSON.parse(line);
  const { path, width, steps } = /** @type {{path: string, width: number, steps?: string[]}} */ (
    request
  );
  const page = await context.newPage();
  try {
    await page.setViewportSize({ width, height: 800 });
    const reportPage = await openReportPage(page, path);
    return await (steps ? runControlSteps(reportPage, steps) : describeReport(reportPage));
  } catch (error) {
    return { error: String(error) };
  } finally {
    await page.close();
  }
}

for await (const line of createInterface({ input: stdin }))
  stdout.write(`${JSON.stringify(await handleRequest(line))}\n`);
await browser.close();
