// The entry point of redoubt-client/rally.
export * from "./decode";
export * from "./encode";
export * from "./messages";
