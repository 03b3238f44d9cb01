// The entry point, and the only file outside games/ that knows which games there are.
import { GAMES } from "./games";
import { startShell } from "./shell";

startShell(GAMES);
