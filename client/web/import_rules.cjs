// dependency-cruiser's rules. Paths are from the top of the repository. Type-only imports count too.
const SRC = "^client/web/src";

function forbid(name, comment, from, to) {
  return { name, comment, severity: "error", from, to };
}

module.exports = {
  forbidden: [
    forbid("no-circle", "Imports may not form a circle.", {}, { circular: true }),
    forbid(
      "only-main-imports-games",
      "The shell knows a game only through GameClient.",
      { path: "^client/(js|web/(src|admin))/", pathNot: [`${SRC}/games/`, `${SRC}/main\\.ts$`] },
      { path: `${SRC}/games/` },
    ),
    forbid(
      "main-imports-only-the-registry",
      "Register a game in games/index.ts.",
      { path: `${SRC}/main\\.ts$` },
      { path: `${SRC}/games/[^/]+/` },
    ),
    forbid(
      "games-are-independent",
      "Move what two games share into engine/.",
      { path: `${SRC}/games/([^/]+)/` },
      { path: `${SRC}/`, pathNot: [`${SRC}/games/$1/`, `${SRC}/engine/`] },
    ),
    forbid(
      "engine-is-lowest",
      "The lobby and the shell import the engine, and not the reverse.",
      { path: `${SRC}/engine/` },
      { path: `${SRC}/`, pathNot: `${SRC}/engine/` },
    ),
    ...["defense", "rally"].map((game) =>
      forbid(
        `only-${game}-imports-its-codec`,
        `redoubt-client/${game} belongs to one game.`,
        {
          path: [`${SRC}/`, "^client/js/src/"],
          pathNot: [`${SRC}/games/${game}/`, `^client/js/src/${game}/`],
        },
        { path: `^client/js/src/${game}/` },
      ),
    ),
    forbid(
      "package-by-name",
      "Import redoubt-client by its name.",
      { path: "^client/web/(src|admin)/" },
      { path: "^client/js/", dependencyTypesNot: ["aliased-tsconfig-paths"] },
    ),
    forbid(
      "package-stands-alone",
      "The package is shipped without the browser client.",
      { path: "^client/js/" },
      { path: "^client/web/", pathNot: "/node_modules/" },
    ),
    forbid(
      "no-unresolved",
      "These rules cannot follow this import.",
      { path: "^client/web/" },
      { couldNotResolve: true },
    ),
  ],
  options: {
    tsPreCompilationDeps: true,
    // It has a baseUrl, without which the tool takes `paths` from the working folder.
    tsConfig: { fileName: `${__dirname}/tsconfig.imports.json` },
    doNotFollow: { path: ["node_modules", "^client/js/generated/"] },
    exclude: { path: "^client/web/(dist|\\.tests)/" },
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "default"] },
    skipAnalysisNotInRules: true,
  },
};
