// A service on a private PostgreSQL, and a page of a real Chromium on it.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmod, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { chromium } from "playwright-core";

/**
 * Everything is stopped after `test`. `errors` gathers what the page logs, throws or alerts.
 * @param {import("node:test").TestContext} test
 * @param {{locale: string, key?: string}} options
 */
export async function open(test, { locale, key }) {
  const folder = await mkdtemp(`${tmpdir()}/testsift-`);
  await chmod(folder, 0o755);
  const env = { ...process.env, DATABASE_URL: undefined, RUST_LOG: undefined, TESTSIFT_ADMIN_KEY: key };
  const service = spawn("target/debug/testsift", ["--listen", "127.0.0.1:0", "--data-dir", `${folder}/data`], { env });
  const exited = once(service, "exit");
  test.after(async () => {
    service.kill();
    await exited;
    await rm(folder, { recursive: true, force: true });
  });
  const url = await new Promise((resolve, reject) => {
    let log = "";
    for (const output of [service.stdout, service.stderr]) {
      output.on("data", (chunk) => {
        log += chunk;
        const found = /serving on (http:[/\d.:]+)/.exec(log);
        if (found) resolve(found[1]);
      });
    }
    exited.then(() => reject(new Error(log)));
  });

  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  test.after(() => browser.close());
  const page = await browser.newPage({ locale, viewport: { width: 1366, height: 768 } });
  /** @type {string[]} */
  const errors = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("dialog", (dialog) => {
    if (dialog.type() !== "confirm") errors.push(`alert: ${dialog.message()}`);
    dialog.accept();
  });
  await page.goto(url);
  return { page, errors };
}
