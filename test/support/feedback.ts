// Providers' payloads, with only the fields that Belfry reads.
import type { LocalClient } from '../../lib/local/client.js';

export function providersOn(belfry: LocalClient) {
  const now = async () => (await belfry.now()).toISOString();
  const ses = (eventType: string, id: string | undefined, detail: object) => ({
    eventType,
    mail: { messageId: 'm', destination: ['bystander@example.com'], tags: id ? { notification_id: [id] } : {} },
    ...detail,
  });
  const bounceEvent = async (address: string, id?: string, bounceType = 'Permanent') =>
    ses('Bounce', id, {
      bounce: {
        bounceType,
        bounceSubType: 'General',
        timestamp: await now(),
        bouncedRecipients: [{ emailAddress: address, diagnosticCode: 'smtp; 550' }],
      },
    });
  return {
    bounceEvent,
    bounce: async (...what: Parameters<typeof bounceEvent>) => belfry.feedback('ses', await bounceEvent(...what)),
    deliver: async (id: string) =>
      belfry.feedback('ses', ses('Delivery', id, { delivery: { timestamp: await now() } })),
    complain: async (address: string, complaintFeedbackType?: string) =>
      belfry.feedback(
        'ses',
        ses('Complaint', undefined, {
          complaint: {
            complaintFeedbackType,
            timestamp: await now(),
            complainedRecipients: [{ emailAddress: address }],
          },
        }),
      ),
    reply: (phone: string, messageBody: string) =>
      belfry.feedback('sms_inbound', {
        originationNumber: phone,
        destinationNumber: '+12125550101',
        messageBody,
        inboundMessageId: 'm',
      }),
    smsEvent: async (eventType: string, phone: string, id: string) =>
      belfry.feedback('sms', {
        eventType,
        isFinal: true,
        eventTimestamp: (await belfry.now()).getTime(),
        destinationPhoneNumber: phone,
        messageId: 'm',
        context: { notification_id: id },
      }),
  };
}
