export const LOOPBACK = "127.0.0.1";

export const DEFAULT_PORT = 4747;

/** Where a console is, and what lets one in. */
export interface Address {
  port: number;
  token: string;
}

export const originOf = (port: number) => `http://${LOOPBACK}:${port}`;

export const signInUrl = ({ port, token }: Address) =>
  `${originOf(port)}/?token=${encodeURIComponent(token)}`;
