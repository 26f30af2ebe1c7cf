// Usage: node fetch_record.cjs TUF_JS_DIRECTORY REGISTRY_URL TARGET. The trusted root is ./root.json.
const fs = require("node:fs");
const [library, registry, target] = process.argv.slice(2);
const { Updater } = require(library);

async function main() {
  const updater = new Updater({
    metadataDir: ".",
    metadataBaseUrl: `${registry}/index/metadata`,
    targetDir: ".",
    targetBaseUrl: `${registry}/index/targets`,
  });
  await updater.refresh();
  const file = await updater.downloadTarget(await updater.getTargetInfo(target));
  console.log(fs.readFileSync(file, "utf8"));
}

main().catch((error) => {
  console.error(`refused: ${error.message}`);
  process.exit(1);
});
