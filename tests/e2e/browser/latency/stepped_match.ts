// A real match of rally that runs only when the test says so. See tests/games/rally/stepper.cpp.
import { spawn } from "node:child_process";
import { dirname, join } from "node:path";
import type { TestContext } from "node:test";
import { decode, type ServerMessage } from "redoubt-client";
import { REDOUBT } from "../server";

function framed(bytes: Uint8Array): Buffer {
  const frame = Buffer.alloc(4 + bytes.length);
  frame.writeUInt32LE(bytes.length);
  frame.set(bytes, 4);
  return frame;
}

export class SteppedMatch {
  private readonly child;
  private readonly chunks: AsyncIterator<Buffer, undefined>;
  private unread = Buffer.alloc(0);

  constructor(t: TestContext, map: string, rules: string, seed: number) {
    const program = join(dirname(REDOUBT), "redoubt-stepper");
    this.child = spawn(program, [map, rules, String(seed)], { stdio: ["pipe", "pipe", "inherit"] });
    this.chunks = this.child.stdout[Symbol.asyncIterator]() as AsyncIterator<Buffer, undefined>;
    t.after(() => this.child.kill());
  }

  /** Delivers the messages, runs one update, and returns what that sent. */
  async update(messages: readonly Uint8Array[]): Promise<ServerMessage[]> {
    this.child.stdin.write(Buffer.concat([...messages, new Uint8Array()].map(framed)));
    const sent = [];
    for (;;) {
      const length = Buffer.from(await this.read(4)).readUInt32LE();
      if (length === 0) return sent;
      const message = decode(await this.read(length));
      if (message) sent.push(message);
    }
  }

  private async read(length: number): Promise<Uint8Array> {
    while (this.unread.length < length) {
      const { value } = await this.chunks.next();
      if (!value) throw new Error("The match has ended early.");
      this.unread = Buffer.concat([this.unread, value]);
    }
    const bytes = Uint8Array.from(this.unread.subarray(0, length));
    this.unread = this.unread.subarray(length);
    return bytes;
  }
}
