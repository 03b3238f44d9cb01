// The entry point of redoubt-client/defense.
export * from "./decode";
export * from "./encode";
export * from "./messages";
export * from "./structures";
