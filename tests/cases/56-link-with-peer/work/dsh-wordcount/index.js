import { defineTool } from '@deepseek-ai/dsh-tools'

export const name = 'wordcount'
export const inject = ['tools']

export function apply(ctx) {
  ctx.logger.debug('wordcount can use a %s', typeof defineTool)
}
