import NextLink from "next/link";
import type { ComponentProps } from "react";

/** Never prefetches: every live refresh would fetch the page of every visible row again. */
export const Link = (props: ComponentProps<typeof NextLink>) => <NextLink prefetch={false} {...props} />;
