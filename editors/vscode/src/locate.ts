import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";
import which from "which";

/** Returns the program to run, or null if it is not installed. */
export async function locate(configured: string, env: NodeJS.ProcessEnv): Promise<string | null> {
  if (configured !== "") {
    return which(configured, { nothrow: true, path: env.PATH });
  }
  return (
    (await which("retrylint", { nothrow: true, path: env.PATH })) ??
    // An editor started from the desktop seldom has this directory on its PATH.
    (await inGoBin(env))
  );
}

async function inGoBin(env: NodeJS.ProcessEnv): Promise<string | null> {
  const go = await which("go", { nothrow: true, path: env.PATH });
  if (go === null) {
    return null;
  }
  const { stdout } = await promisify(execFile)(go, ["env", "-json", "GOBIN", "GOPATH"], { env });
  const { GOBIN, GOPATH } = JSON.parse(stdout) as { GOBIN: string; GOPATH: string };
  const [firstGoPath = ""] = GOPATH.split(path.delimiter);
  return which(path.join(GOBIN || path.join(firstGoPath, "bin"), "retrylint"), { nothrow: true });
}
