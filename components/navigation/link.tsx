import NextLink from "next/link";
import type { ComponentProps } from "react";
import { Loading } from "./loading";

/** Never prefetches: every live refresh would fetch the page of every visible row again. */
export const Link = ({ children, ...props }: ComponentProps<typeof NextLink>) => (
  <NextLink prefetch={false} {...props}>
    {children}
    <Loading />
  </NextLink>
);
