import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import test from "node:test";
import { open } from "./harness.js";

const HOSTILE = "<img src=x onerror=alert(1)>";
const CASES = `编号,标题,做法,预期结果,模块
1,${HOSTILE},打开订单详情并申请退款,退款原路退回,订单
2,${HOSTILE},打开订单详情并申请退款,退款原路退回,订单
3,订单发货后申请部分退款,点击申请退款,退款原路退回,订单
4,订单发货后申请部分退款,点击申请退款按钮,退款原路退回,订单
5,夜间模式拍照,打开相机切换夜间模式,照片清晰,相机
6,人像模式拍照,打开相机切换人像模式,照片清晰,相机
7,蓝牙耳机配对,打开蓝牙搜索耳机,耳机配对成功,蓝牙
8,蓝牙耳机断开,关闭蓝牙,耳机断开,蓝牙
`;

test("a QA lead cleans a library", async (t) => {
  const { page, errors } = await open(t, { locale: "en-GB" });
  /** @type {(name: string) => Promise<void>} */
  const go = async (name) => {
    await page.locator("nav").getByRole("link", { name, exact: true }).click();
    await page.locator("nav [aria-current]", { hasText: name }).waitFor();
    await page.locator("main:not([aria-busy])").waitFor();
  };
  /** @type {(name: string | RegExp) => Promise<void>} */
  const press = (name) => page.getByRole("button", { name, exact: true }).first().click();
  /** @type {(text: string | RegExp) => Promise<void>} */
  const see = (text) => page.locator("main").getByText(text).locator("visible=true").first().waitFor();
  /** @type {(name: string, content: string | Buffer) => Promise<void>} */
  const drop = (name, content) =>
    page
      .locator("input[type=file]")
      .setInputFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
  /** @type {(label: string) => Promise<string | null>} */
  const figure = (label) =>
    page
      .locator(".figures .card", { has: page.getByText(label, { exact: true }) })
      .locator("b")
      .textContent();

  await t.test("imports a file after correcting a column", async () => {
    await see("Welcome to testsift");
    await drop("shop.csv", CASES);
    assert.equal(await figure("New"), "8");
    assert.equal(await page.getByLabel("做法").inputValue(), "extra");
    await page.getByLabel("做法").selectOption("steps");
    await press("Import");
    await page.waitForURL("**/#/p/shop/");
    assert.deepEqual([await figure("Cases"), await figure("Can be removed")], ["8", "2"]);
  });

  await t.test("searches, and a title stays text", async () => {
    await page.getByRole("searchbox").fill("onerror");
    await page.keyboard.press("Enter");
    await page.waitForURL("**/cases?q=onerror");
    await page.reload();
    await press(HOSTILE);
    await see("打开订单详情并申请退款");
    await see("Why it is in its cluster");
    assert.equal(await page.locator("main img").count(), 0);
  });

  await t.test("reviews duplicates from the keyboard", async () => {
    await go("Duplicates");
    await page.keyboard.press("j");
    assert.equal(await page.locator("mark").textContent(), "按钮");
    await page.keyboard.press("c");
    await see("1 of 2 removals confirmed");
    await page.keyboard.press("d");
    await see("1 of 1 removals confirmed");
    for (const tally of ["1 of 2", "0 of 2"]) {
      await page.keyboard.press("u");
      await see(`${tally} removals confirmed`);
    }
    await page.keyboard.press("a");
    await page.keyboard.press("c");
    await see("2 of 2 removals confirmed");
    const [download] = await Promise.all([page.waitForEvent("download"), press("Download the keep/remove sheet")]);
    assert.equal((await readFile(await download.path())).subarray(0, 2).toString(), "PK");
  });

  await t.test("finds a draft's matches while it is typed", async () => {
    await go("Check a draft");
    await page.getByLabel("Title").pressSequentially("蓝牙耳机");
    await see("蓝牙耳机配对");
  });

  await t.test("sorts, renames, moves, merges and regroups the sample", async () => {
    await go("Projects");
    await press("Load the sample");
    await page.locator(".treemap a").nth(6).waitFor();
    const size = page.locator("th.number button").first();
    await size.click();
    await size.click();
    assert.equal(await page.locator("tbody td.number").first().textContent(), "8");
    await page.locator(".treemap a").first().click();
    await page.getByLabel("Name").fill("启动");
    await press("Rename");
    await page.getByRole("heading", { name: "启动", exact: true }).waitFor();
    await page.getByLabel("PERF-001").check();
    await press("Move ticked there");
    await see("8 cases");
    await press("Merge all into it");
    await see("18 cases");
    await go("Regroup");
    await press("Preview");
    await press("Apply");
    await see("Done. See the clusters.");
  });

  await t.test("compares the algorithms", async () => {
    await go("Algorithms");
    await press("Compare");
    await see("time-graph");
    assert.equal(await page.locator("polyline").count(), 2);
  });

  await t.test("solves a jar", async () => {
    await go("Integration order");
    await drop("shop.jar", await readFile("tests/bytecode/shop.jar"));
    assert.deepEqual([await figure("Classes"), await figure("Optimal")], ["8", "Proven"]);
    assert.equal(String(await page.locator("path.stub").count()), await figure("Stubs"));
  });

  await t.test("evaluates predictions and grades comments", async () => {
    await go("Classifiers");
    await drop("predictions.csv", "truth,predicted\ncat,cat\ncat,dog\ndog,dog\ndog,dog\n");
    assert.equal(await figure("0-1 loss"), "0.250");
    await go("Review comments");
    await page.getByRole("textbox").fill("这里没有判空，会抛异常，建议先校验参数");
    await press("Grade");
    assert.equal(await figure("Excellent"), "1");
  });

  assert.deepEqual(errors, []);
});

test("a Chinese browser is asked for the key, and shown the service's own errors", async (t) => {
  const { page } = await open(t, { locale: "zh-CN", key: "secret" });
  await page.getByLabel("密钥").fill("secret");
  await page.keyboard.press("Enter");
  assert.equal(await page.locator("h1").textContent(), "欢迎使用 testsift");
  await page.goto(new URL("#/p/nowhere/", page.url()).href);
  assert.match(await page.getByRole("alert").innerText(), /no project named `nowhere`/);
});
