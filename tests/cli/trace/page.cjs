// Opens a trace page, works its filters, and prints what a reader would see.

const { pathToFileURL } = require('node:url');
const { chromium } = require('playwright-core');

async function main(executablePath, file, hostile) {
  const browser = await chromium.launch({ executablePath });
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  const address = pathToFileURL(file).href;
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => faults.push(message.text()));
  page.on('request', (request) => request.url().startsWith(address) || faults.push(request.url()));
  await page.goto(address);

  const texts = (selector) => page.locator(selector).allInnerTexts();
  const rows = () => page.locator('.row:visible').evaluateAll((all) => all.map((row) => row.id));
  const [criterion, scenario, test] = await Promise.all(
    ['.criterion', '.scenario', '.tests'].map((part) => page.locator(`#row-1 ${part}`).boundingBox()),
  );
  const seen = {
    headings: await texts('h2'),
    problems: await texts('.problem .badge'),
    tiles: await texts('.tile b'),
    origins: await texts('#row-1 .test .value small'),
    isSideBySide: criterion.y === test.y && criterion.x < scenario.x && scenario.x < test.x,
    hostileTexts: await page.getByText(hostile).count(),
    injected: await page.locator('img, main script').count(),
    rows: { all: await rows() },
    faults,
  };
  await page.getByLabel('Show').selectOption('With errors');
  seen.rows.errors = await rows();
  await page.getByLabel('Show').selectOption('Without a test');
  seen.rows.untested = await rows();
  await page.getByLabel('Show').selectOption('Everything');
  await page.getByLabel('own input').check();
  seen.rows.origin = await rows();
  await page.getByLabel('own input').uncheck();
  await page.getByRole('searchbox').fill('SUNDAYS');
  seen.rows.search = await rows();
  await page.getByRole('searchbox').fill('uncovered-criterion');
  await page.getByRole('link', { name: 'Side by side' }).click();
  seen.rows.afterJump = await rows();
  await browser.close();
  console.log(JSON.stringify(seen));
}

main(...process.argv.slice(2));
