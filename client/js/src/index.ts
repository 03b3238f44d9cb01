// The package's entry point.
export * from "./connection";
export { decode } from "./decode";
export type { Action, Ask, Hello, Send, Target, View } from "./encode";
export * from "./messages";
export type { Disconnect } from "./monitored_socket";
export * from "./network";
export { REGION_M } from "./replication/format";
export { INTERPOLATION_TICKS, Replica } from "./replication/replica";
export * from "./replication/types";
