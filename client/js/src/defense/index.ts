// The entry point of redoubt-client/defense.
export * from "./boost";
export * from "./decode";
export * from "./encode";
export * from "./messages";
export * from "./mode";
export * from "./structures";
