import initial from "./migrations/0000_initial.sql?raw";
import firings from "./migrations/0001_firings.sql?raw";
import search from "./migrations/search.sql?raw";

/** In order. A database's format, kept in `user_version`, is the number of these that it has had. */
export const migrations = [`${initial}\n${search}`, firings];
