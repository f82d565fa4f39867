import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"]
  .map((property) => ({ property, message: "Other people's text must stay text." }));

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error", "no-eval": "error", "no-var": "error", "prefer-const": "error",
      "no-restricted-properties": ["error", ...markup],
    },
  },
  { files: ["web/test/*"], languageOptions: { globals: globals.node } },
];
