const js = require("@eslint/js");
const globals = require("globals");

const page = "harness/view/page/**";

module.exports = [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { ignores: [page], languageOptions: { sourceType: "commonjs", globals: globals.node } },
  { files: [page], languageOptions: { globals: globals.browser } },
];
