// The server's HTTP routes. Each call throws an Error whose message a player can read.
import { DEFAULT_GAME } from "redoubt-client";
import { clientKey } from "./client_key";
import { authorization, savedCredentials } from "./credentials";

const TIME_LIMIT_MS = 60_000;

export interface CatalogEntry {
  readonly name: string;
  readonly description: string;
}

export interface CatalogMap extends CatalogEntry {
  /** The rules that the map names, if they are this game's. */
  readonly default_rules?: string;
  readonly preview_hash?: string;
}

export interface CatalogGame extends CatalogEntry {
  readonly default_rules: string;
  readonly rules: readonly CatalogEntry[];
  readonly default_map: string;
  readonly maps: readonly CatalogMap[];
}

export interface Catalog {
  readonly games: readonly CatalogGame[];
  readonly access?: "open" | "password" | "ticket" | "either";
}

export interface MatchRequest {
  readonly game: string;
  readonly map: string;
  readonly rules?: string;
  readonly difficulty?: string;
  readonly private: boolean;
}

export interface Listing {
  readonly id: string;
  /** Absent means DEFAULT_GAME. */
  readonly game?: string;
  readonly map: string;
  readonly rules: string;
  readonly difficulty?: string;
  readonly state: "lobby" | "running" | "paused" | "ended";
  readonly wave: number;
  readonly players: number;
  readonly seats: number;
  readonly spectators: number;
  readonly locked: boolean;
}

export interface ReplayListing {
  readonly id: string;
  /** Absent means DEFAULT_GAME. */
  readonly game?: string;
  readonly map: string;
  readonly rules: string;
  readonly difficulty?: string;
  /** In seconds since 1970. */
  readonly started: number;
  readonly seconds: number;
  readonly result: "won" | "lost" | "unfinished" | "unstarted" | "playing";
  readonly players: readonly string[];
}

export interface ReplayIndex extends ReplayListing {
  /** Where watching should begin. */
  readonly start_tick: number;
  readonly last_tick: number;
  /** The first tick of each. */
  readonly reels: readonly number[];
}

export interface Daily {
  /** As in "2026-03-01". */
  readonly day: string;
  readonly state: "off" | "preparing" | "ready" | "unavailable";
  readonly seconds_left: number;
  /** These three are there once it is ready. */
  readonly map?: string;
  readonly description?: string;
  readonly preview?: string;
}

export interface BoardMatch {
  readonly day: string;
  readonly match: string;
  readonly won: boolean;
  readonly wave: number;
  readonly base_health: number;
  readonly seconds: number;
  readonly replay: boolean;
}

export interface BoardEntry {
  readonly rank: number;
  readonly players: readonly string[];
  readonly score: number;
  readonly matches: readonly BoardMatch[];
}

export type Leaderboards = Record<"day" | "week", { readonly entries: readonly BoardEntry[] }>;

export interface TextureListing {
  readonly hash: string;
  readonly bytes: number;
  readonly parts: number;
  readonly painted: boolean;
}

export class ApiError extends Error {
  /** `status` is 0 if there was no answer. */
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

function noAnswer(): never {
  throw new ApiError(0, "The server does not answer.");
}

/** With a `body` it is a POST. */
async function request(route: string, body?: object): Promise<Response> {
  const response = await fetch(route, {
    method: body ? "POST" : "GET",
    headers: {
      ...authorization(savedCredentials()),
      ...(body && { "Content-Type": "application/json" }),
    },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(TIME_LIMIT_MS),
  }).catch(noAnswer);
  if (response.ok) return response;
  const { status } = response;
  const reply = (await response.json().catch(() => null)) as { error?: { message: string } } | null;
  throw new ApiError(status, reply?.error?.message ?? `The server answered with status ${status}.`);
}

async function call<Reply>(route: string, body?: object): Promise<Reply> {
  return (await (await request(route, body)).json().catch(noAnswer)) as Reply;
}

async function download(route: string): Promise<Uint8Array> {
  return new Uint8Array(await (await request(route)).arrayBuffer().catch(noAnswer));
}

export function fetchCatalog(): Promise<Catalog> {
  return call("api/catalog");
}

export async function listMatches(): Promise<readonly Listing[]> {
  return (await call<{ matches: Listing[] }>("api/matches")).matches;
}

/** This browser will be its host. */
export function createMatch({ game, ...body }: MatchRequest): Promise<Listing> {
  // An older server knows no `game`.
  return call("api/matches", {
    ...body,
    ...(game !== DEFAULT_GAME && { game }),
    client_key: clientKey(),
  });
}

export function fetchDaily(): Promise<Daily> {
  return call("api/daily");
}

export function fetchLeaderboards(): Promise<Leaderboards> {
  return call("api/daily/leaderboards");
}

export async function listReplays(): Promise<readonly ReplayListing[]> {
  return (await call<{ replays: ReplayListing[] }>("api/replays")).replays;
}

export function fetchReplayIndex(id: string): Promise<ReplayIndex> {
  return call(`api/replays/${encodeURIComponent(id)}`);
}

export function fetchReplayPart(
  id: string,
  part: "welcome" | `reels/${number}`,
): Promise<Uint8Array> {
  return download(`api/replays/${encodeURIComponent(id)}/${part}`);
}

export interface TextureQuery {
  readonly game: string;
  readonly map: string;
  readonly shape: number;
  readonly side: number;
}

function queryOf({ game, map, shape, side }: TextureQuery): string {
  return `map=${encodeURIComponent(map)}&shape=${shape}&side=${side}&game=${encodeURIComponent(game)}`;
}

/** Null if the server has no map of that name and shape. */
export async function describeTexture(query: TextureQuery): Promise<TextureListing | null> {
  return (await call<{ texture: TextureListing | null }>(`api/textures?${queryOf(query)}`)).texture;
}

/** With the query, a server other than the one that described the texture can bake it too. */
export function fetchTexturePart(
  query: TextureQuery,
  hash: string,
  part: number,
): Promise<Uint8Array> {
  return download(`api/textures/${encodeURIComponent(hash)}/${part}?${queryOf(query)}`);
}

/** The hash makes an open page fetch the picture again when the map has changed. */
export function previewUrl({ name, preview_hash }: CatalogMap): string {
  return `api/maps/${encodeURIComponent(name)}.png${preview_hash ? `?v=${preview_hash}` : ""}`;
}
