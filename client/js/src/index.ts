// The entry point of redoubt-client: what is the same in every game.
export * from "./client";
export * from "./connection";
export { decode } from "./decode";
export type { Action, Ask, Hello, Query, Send, Target, View } from "./encode";
export * from "./height_grid";
export * from "./messages";
export type { Disconnect } from "./monitored_socket";
export {
  browserNetwork,
  type Network,
  type Socket,
  type SocketListener,
  socketUrl,
} from "./network";
export { REGION_M } from "./replication/format";
export { INTERPOLATION_TICKS, Replica } from "./replication/replica";
export * from "./replication/types";
