// The part of vscode.sh that clicks and types.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";
import { chromium, type Page } from "playwright-core";

const [vsix, scratch, module, screenshot] = process.argv.slice(2);
const file = path.join(module, "stock.go");
const goBin = path.join(scratch, "gobin");
const password = randomUUID();

const settings = {
  "[go]": { "editor.codeActionsOnSave": { "source.fixAll.retrylint": "explicit" } },
  "files.autoSave": "off",
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
};

/** Starts code-server on the loopback interface, with no marketplace and no telemetry. */
function startEditor() {
  const data = path.join(scratch, "data");
  fs.mkdirSync(path.join(data, "User"), { recursive: true });
  fs.writeFileSync(path.join(data, "User", "settings.json"), JSON.stringify(settings));
  const withoutRetrylint = (process.env.PATH ?? "").split(path.delimiter).filter((dir) => !fs.existsSync(path.join(dir, "retrylint")));
  const env = {
    ...process.env,
    PATH: withoutRetrylint.join(path.delimiter),
    GOBIN: goBin,
    PASSWORD: password,
    EXTENSIONS_GALLERY: "{}",
    XDG_DATA_HOME: scratch,
  };
  const places = ["--config", path.join(scratch, "config.yaml"), "--user-data-dir", data, "--extensions-dir", path.join(scratch, "extensions")];
  execFileSync("code-server", [...places, "--install-extension", vsix], { env });
  const options = ["--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"];
  // It is a tree of processes, so it gets a group that can be ended as one.
  const editor = spawn("code-server", [...places, ...options], { env, detached: true, stdio: ["ignore", "pipe", "inherit"] });
  process.on("exit", () => editor.pid && editor.exitCode === null && process.kill(-editor.pid, "SIGKILL"));
  return editor;
}

async function addressOf(output: NodeJS.ReadableStream): Promise<string> {
  for await (const line of readline.createInterface(output)) {
    const address = /listening on (http:\S+)/.exec(line)?.[1];
    if (address) {
      return address;
    }
  }
  throw new Error("code-server did not start");
}

async function useEditor(page: Page) {
  const warnings = (count: number) => page.locator(`[id="status.problems"][aria-label^="Warnings: ${count}"]`).waitFor();
  await page.getByRole("treeitem", { name: "stock.go" }).dblclick();

  await page.locator(".notification-toast", { hasText: "go install ./cmd/retrylint" }).waitFor();
  fs.cpSync(path.join(scratch, "bin"), goBin, { recursive: true });
  await page.getByRole("button", { name: "Try again" }).click();
  await warnings(3);
  console.log("ok: the extension says how to install the program, and then finds it");

  const loop = page.locator(".view-line", { hasText: /for\sattempt/ }).getByText("for", { exact: true });
  await loop.hover();
  await page.locator(".monaco-hover strong", { hasText: "nojitter" }).waitFor();
  console.log("ok: hover explains the rule");

  await loop.click();
  await page.keyboard.press("Control+.");
  await page.locator(".action-widget", { hasText: "Ignore nojitter here" }).waitFor();
  if (screenshot) {
    await page.locator(".editor-group-container").screenshot({ path: screenshot });
  }
  await page.keyboard.press("Enter");
  await warnings(2);
  assert.ok(fs.existsSync(path.join(module, "internal", "backoff", "backoff.go")));
  console.log("ok: the quick fix removes the finding and writes the helper");

  await page.keyboard.press("Control+s");
  await warnings(1);
  await page.locator(".tab.dirty").waitFor({ state: "detached" });
  assert.equal(fs.readFileSync(file, "utf8").match(/backoff\.(Jitter|Exponential)\(/g)?.length, 2);
  console.log("ok: saving applies the other timing fix");
}

const editor = startEditor();
const address = await addressOf(editor.stdout);
editor.stdout.resume();
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});
const page = await browser.newPage({ viewport: { width: 1280, height: 620 } });
page.setDefaultTimeout(90_000);
try {
  await page.request.post(`${address}login`, { form: { password } });
  await page.goto(`${address}?folder=${encodeURIComponent(module)}`);
  await useEditor(page);
} catch (error) {
  console.error(await page.locator("body").innerText());
  throw error;
} finally {
  await browser.close();
}
process.exit();
