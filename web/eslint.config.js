import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["generated"]),
  js.configs.recommended,
  typescript.configs.strictTypeChecked,
  {
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "no-undef": "off", // tsc reports undefined names, and has the DOM's type declarations.
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
  {
    // Figure specs are also built outside a browser, so these files must not use DOM globals.
    files: ["src/figures/**", "src/{catalogue,csv,data}.ts"],
    rules: { "no-restricted-globals": ["error", "document", "window", "navigator"] },
  },
);
